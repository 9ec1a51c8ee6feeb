// Package depend finds which loads and stores meet at one address, and how many iterations apart.
//
// Two accesses meet when an equation in their iteration numbers has a solution. [Nests] puts that question about any
// two accesses of a function, with the classical tests (Goff, Kennedy and Tseng, "Practical Dependence Testing", 1991).
// [Memory] and [Loop] put it about one innermost loop, and can leave what is not known to a test at run time. They
// share the description of an access, the question to alias analysis, and the tests of distance and of bounds.
package depend
