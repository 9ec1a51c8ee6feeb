package aggressive

import "testing"

func TestIdiomsAreRight(t *testing.T) {
	faults, err := idioms().Check(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range faults {
		t.Error(fault.Render("idioms.rules", idiomText))
	}
}
