package main

import "testing"

func TestNamesAndTheOrderOfPhiEntriesMakeNoDifference(t *testing.T) {
	named := normalize("i32 @f(i32 %x) {\nentry:\n  br label %loop\nloop: ; preds = %loop\n  %i = phi i32 [ %x, %entry ], [ 1, %loop ]\n  br label %loop, !llvm.loop !0\n")
	numbered := normalize("i32 @f(i32 %0) {\n  br label %2\n2:\n  %3 = phi i32 [ 1, %2 ], [ %0, %1 ]\n  br label %2\n")
	other := normalize("i32 @f(i32 %0) {\n  br label %2\n2:\n  %3 = phi i32 [ 1, %1 ], [ %0, %2 ]\n  br label %2\n")
	if named != numbered || named == other {
		t.Errorf("%s\n%s\n%s", named, numbered, other)
	}
}

func TestTheSidesPartAfterTheLastVersionThatTheyShare(t *testing.T) {
	returning := func(pass, n string) version { return newVersion(pass, "i8 @f() {\n  ret i8 "+n+"\n") }
	ours := []version{returning("input", "1"), returning("sroa", "2"), returning("gvn", "3")}
	theirs := []version{returning("input", "1"), returning("SROAPass", "9"), returning("GVNPass", "3"), returning("DSEPass", "4")}
	if shared, our, their := parting(ours, theirs); shared.pass != "GVNPass" || our.pass != "nothing" || their.pass != "DSEPass" {
		t.Error(shared.pass, our.pass, their.pass)
	}
}
