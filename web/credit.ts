/** Said wherever a result is shown, so that nobody takes it for LLVM's own. */
export const whatThisIs = "independent implementation of LLVM 22’s optimizer";
