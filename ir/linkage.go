package ir

// Linkage says how the linker treats a global.
type Linkage uint8

// The linkages.
const (
	ExternalLinkage Linkage = iota
	AvailableExternallyLinkage
	LinkOnceLinkage
	LinkOnceODRLinkage
	WeakLinkage
	WeakODRLinkage
	AppendingLinkage
	InternalLinkage
	PrivateLinkage
	ExternWeakLinkage
	CommonLinkage
)

// String returns the keyword.
func (l Linkage) String() string {
	return [...]string{
		"external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending",
		"internal", "private", "extern_weak", "common",
	}[l]
}

// IsLocal reports whether no other module can name the global.
func (l Linkage) IsLocal() bool { return l == InternalLinkage || l == PrivateLinkage }

// IsInterposable reports whether the linker may pick a definition that means something else.
func (l Linkage) IsInterposable() bool {
	return l == WeakLinkage || l == LinkOnceLinkage || l == CommonLinkage || l == ExternWeakLinkage
}

// IsDiscardable reports whether a definition that this module does not use may be deleted.
func (l Linkage) IsDiscardable() bool {
	return l.IsLocal() || l == LinkOnceLinkage || l == LinkOnceODRLinkage || l == AvailableExternallyLinkage
}

// Visibility says who outside a shared object sees a global.
type Visibility uint8

// The visibilities.
const (
	DefaultVisibility Visibility = iota
	HiddenVisibility
	ProtectedVisibility
)

// String returns the keyword.
func (v Visibility) String() string { return [...]string{"default", "hidden", "protected"}[v] }

// DLLStorage says whether a global crosses the boundary of a Windows DLL.
type DLLStorage uint8

// The storage classes.
const (
	DefaultStorage DLLStorage = iota
	DLLImport
	DLLExport
)

// String returns the keyword, or "" for the default.
func (s DLLStorage) String() string { return [...]string{"", "dllimport", "dllexport"}[s] }

// TLSModel says whether each thread has its own copy of a global, and how that is found.
type TLSModel uint8

// The models of thread-local storage.
const (
	NotThreadLocal TLSModel = iota
	GeneralDynamic
	LocalDynamic
	InitialExec
	LocalExec
)

// String is the word in thread_local(...), which the first two models lack.
func (m TLSModel) String() string {
	return [...]string{"", "", "localdynamic", "initialexec", "localexec"}[m]
}

// UnnamedAddr says where a global's address does not matter, only its content.
type UnnamedAddr uint8

// From an address that matters everywhere to one that matters nowhere.
const (
	SignificantAddr UnnamedAddr = iota
	LocalUnnamedAddr
	GlobalUnnamedAddr
)

// String returns the keyword, or "" for the default.
func (u UnnamedAddr) String() string { return [...]string{"", "local_unnamed_addr", "unnamed_addr"}[u] }

// Comdat is a group of globals that the linker keeps or drops together.
type Comdat struct {
	Name      string
	Selection string // any, exactmatch, largest, nodeduplicate or samesize
}
