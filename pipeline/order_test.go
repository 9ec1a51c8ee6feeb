package pipeline

import "testing"

func TestEachLevelListsItsPassesInOrderOfName(t *testing.T) {
	for _, rows := range [][]Row{moduleRows(), sccRows(), functionRows(), loopRows()} {
		for i, row := range rows[1:] {
			if rows[i].Name >= row.Name {
				t.Errorf("%s stands after %s", row.Name, rows[i].Name)
			}
		}
	}
}
