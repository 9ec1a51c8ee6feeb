; RUN: optplay -passes=inline
target triple = "aarch64-unknown-linux-gnu"

define i64 @plain(i64 %x) "target-features"="+sme" {
  %r = add i64 %x, 1
  ret i64 %r
}

define i64 @measures() "target-features"="+sme" {
  %r = call i64 @llvm.vscale()
  ret i64 %r
}

define i64 @follows() "target-features"="+sme" "aarch64_pstate_sm_compatible" {
  %r = call i64 @llvm.vscale()
  ret i64 %r
}

define void @streams() "target-features"="+sme" "aarch64_pstate_sm_enabled" {
  ret void
}

define void @owns_matrix() "target-features"="+sme" "aarch64_new_za" {
  ret void
}

; Vectors have another length in streaming mode.
define i64 @streaming() "target-features"="+sme2" "aarch64_pstate_sm_enabled" {
  %a = call i64 @measures()
  %b = call i64 @follows()
  %c = call i64 @plain(i64 %b)
  call void @streams()
  ret i64 %c
}

define i64 @ordinary() "target-features"="+sme" {
  call void @streams()
  call void @owns_matrix()
  %r = call i64 @measures()
  ret i64 %r
}

define i64 @holds_matrix() "target-features"="+sme" "aarch64_inout_za" {
  %a = call i64 @measures()
  %b = call i64 @plain(i64 %a)
  ret i64 %b
}

define i64 @unreadable() "target-features"="+sme,+execute-only" {
  %r = call i64 @plain(i64 1)
  ret i64 %r
}
