package ir

import (
	"slices"
	"strconv"
)

// MaxCallConv is the highest number that a calling convention can have.
const MaxCallConv CallConv = 1023

var callConvNames = [...]string{
	CCallConv: "ccc", FastCallConv: "fastcc", "coldcc", "ghccc",
	13: "anyregcc", "preserve_mostcc", "preserve_allcc", "swiftcc", "cxx_fast_tlscc", "tailcc", "cfguard_checkcc",
	"swifttailcc", "preserve_nonecc",
	64: "x86_stdcallcc", "x86_fastcallcc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc", "msp430_intrcc",
	"x86_thiscallcc", "ptx_kernel", "ptx_device",
	75: "spir_func", "spir_kernel", "intel_ocl_bicc", "x86_64_sysvcc", "win64cc", "x86_vectorcallcc", "hhvmcc",
	"hhvm_ccc", "x86_intrcc", "avr_intrcc", "avr_signalcc",
	87: "amdgpu_vs", "amdgpu_gs", "amdgpu_ps", "amdgpu_cs", "amdgpu_kernel", "x86_regcallcc", "amdgpu_hs",
	95: "amdgpu_ls", "amdgpu_es", "aarch64_vector_pcs", "aarch64_sve_vector_pcs",
	100: "amdgpu_gfx",
	102: "aarch64_sme_preservemost_from_x0", "aarch64_sme_preservemost_from_x2", "amdgpu_cs_chain",
	"amdgpu_cs_chain_preserve", "m68k_rtdcc", "graalcc",
	110: "riscv_vector_cc", "aarch64_sme_preservemost_from_x1", "riscv_vls_cc(32)", "riscv_vls_cc(64)",
	"riscv_vls_cc(128)", "riscv_vls_cc(256)", "riscv_vls_cc(512)", "riscv_vls_cc(1024)", "riscv_vls_cc(2048)",
	"riscv_vls_cc(4096)", "riscv_vls_cc(8192)", "riscv_vls_cc(16384)", "riscv_vls_cc(32768)", "riscv_vls_cc(65536)",
	"amdgpu_gfx_whole_wave", "cheriot_compartmentcallcc", "cheriot_compartmentcalleecc", "cheriot_librarycallcc",
}

// String is the convention's keyword, or "cc" and its number if it has none.
func (c CallConv) String() string {
	if int(c) < len(callConvNames) && callConvNames[c] != "" {
		return callConvNames[c]
	}
	return "cc" + strconv.Itoa(int(c))
}

// CallConvNamed finds the convention of a keyword, such as "fastcc" or "riscv_vls_cc(64)".
func CallConvNamed(keyword string) (CallConv, bool) {
	if keyword == "riscv_vls_cc" {
		keyword = "riscv_vls_cc(128)"
	}
	i := slices.Index(callConvNames[:], keyword)
	if i < 0 || keyword == "" {
		return CCallConv, false
	}
	return CallConv(i), true
}
