package words

// One plain sentence for each opcode and flag, and for the other keywords that a student meets first.

import (
	"slices"
	"strings"
)

// Meaning explains one of a line's words, or gives "".
func Meaning(line []Word, index int) string {
	has := func(text string) bool {
		return slices.ContainsFunc(line[:index], func(w Word) bool { return w.Text == text })
	}
	word := line[index].Text
	if has(";") && !has("Attrs") {
		return "" // a comment is English
	}
	for _, opcode := range []string{"fcmp", "atomicrmw", "getelementptr", "trunc"} {
		if sentence := lookUp(opcode + " " + word); sentence != "" && has(opcode) {
			return sentence
		}
	}
	if width, ok := strings.CutPrefix(word, "i"); ok && width != "" && strings.Trim(width, "0123456789") == "" {
		if width == "1" {
			return "An integer of one bit: true or false."
		}
		return "An integer of " + width + " bits, which has no sign of its own: each operation says how it reads them."
	}
	return lookUp(word)
}

func lookUp(key string) string {
	_, rest, _ := strings.Cut(glossary, "\n"+key+": ")
	sentence, _, _ := strings.Cut(rest, "\n")
	return sentence
}

// glossary has a line for each word. An opcode before the word limits the line to that instruction.
const glossary = `
ret: Returns to the caller, with a value unless the function is void.
br: Jumps to a block; with a condition, to the first block if it is true and to the second if not.
switch: Jumps to the block of the case that equals the value, or else to the default block.
indirectbr: Jumps to the block whose address it is given, which must be one of those listed.
invoke: Calls a function, then goes to the first block if it returns and to the second if it throws.
resume: Passes on to the caller an exception that a landingpad caught.
unreachable: Promises that the program never gets here, so any path that would may be removed.
cleanupret: Ends the cleanup that a cleanuppad began, and goes on unwinding.
catchret: Ends the handler that a catchpad began, and goes back to normal execution.
catchswitch: Lists the handlers that may catch an exception, and where it goes if none does.
callbr: Runs inline assembly that may jump to one of the listed blocks.

fneg: Flips the sign of a floating-point number.
add: Adds two integers, wrapping round on overflow.
fadd: Adds two floating-point numbers and rounds the sum.
sub: Subtracts the second integer from the first, wrapping round on overflow.
fsub: Subtracts the second floating-point number from the first and rounds the difference.
mul: Multiplies two integers and keeps the low bits of the product.
fmul: Multiplies two floating-point numbers and rounds the product.
udiv: Divides unsigned integers, rounding down; dividing by zero is undefined behaviour.
sdiv: Divides signed integers, rounding toward zero; dividing by zero, or the least value by -1, is undefined behaviour.
fdiv: Divides floating-point numbers, giving an infinity or a NaN if the divisor is zero.
urem: Gives the remainder of an unsigned division; a zero divisor is undefined behaviour.
srem: Gives the remainder of a signed division, with the sign of the dividend; it is undefined wherever sdiv is.
frem: Gives the remainder of a floating-point division, with the sign of the dividend.
shl: Shifts left, filling with zeros; a shift by the width or more gives poison.
lshr: Shifts right, filling with zeros; a shift by the width or more gives poison.
ashr: Shifts right, filling with copies of the sign bit; a shift by the width or more gives poison.
and: Sets each bit that is set in both operands.
or: Sets each bit that is set in either operand.
xor: Sets each bit in which the operands differ, so xor with -1 is "not".

alloca: Reserves memory on the stack until the function returns, and gives its address.
load: Reads a value from the memory at an address.
store: Writes the first operand to the memory at the second.
getelementptr: Computes the address of an element or a field, without touching memory.
fence: Orders this thread's memory accesses as other threads see them.
cmpxchg: Atomically stores a new value if memory holds the expected one, and gives the old value and whether it did.
atomicrmw: Atomically reads memory, combines it with a value and writes it back, giving the old value.

trunc: Makes an integer narrower by dropping its high bits.
zext: Makes an integer wider by adding zeros, which keeps its unsigned value.
sext: Makes an integer wider by copying its sign bit, which keeps its signed value.
fptoui: Converts a floating-point number to an unsigned integer, rounding toward zero; poison if it does not fit.
fptosi: Converts a floating-point number to a signed integer, rounding toward zero; poison if it does not fit.
uitofp: Converts an unsigned integer to the nearest floating-point number.
sitofp: Converts a signed integer to the nearest floating-point number.
fptrunc: Rounds a floating-point number to a narrower format.
fpext: Converts a floating-point number to a wider format, exactly.
ptrtoint: Gives a pointer as an integer, from which a usable pointer may be made again.
ptrtoaddr: Gives only the address in a pointer, with no right to reach its memory.
inttoptr: Makes a pointer from an integer.
bitcast: Reads the same bits as another type of the same size.
addrspacecast: Converts a pointer to another address space.

cleanuppad: Begins code that cleans up while an exception passes through.
catchpad: Begins a handler that a catchswitch may choose.
icmp: Compares two integers or pointers, giving true or false.
fcmp: Compares two floating-point numbers, giving true or false.
phi: Takes the value that is paired with the block that control just came from.
call: Calls a function, and gives what it returns.
select: Gives the first value if the condition is true and the second if not, without a branch.
va_arg: Takes the next argument from a variable argument list.
extractelement: Gives one element of a vector.
insertelement: Gives a copy of a vector with one element replaced.
shufflevector: Builds a vector from the elements of two others, which a constant mask chooses.
extractvalue: Gives one field of a struct or an array that is a value, not in memory.
insertvalue: Gives a copy of a struct or an array with one field replaced.
landingpad: Receives the exception at the block that an invoke unwinds to.
freeze: Turns poison or undef into some fixed value, and leaves any other value as it is.

inbounds: Promises that the address stays within the object that it started in, or the result is poison.
nusw: Promises that adding the signed offset does not wrap the address, or the result is poison.
nuw: No unsigned wrap: the result is poison if the operation overflows as unsigned.
nsw: No signed wrap: the result is poison if the operation overflows as signed.
getelementptr nuw: Promises that adding the offset, as unsigned, does not wrap the address, or the result is poison.
trunc nuw: Promises that the dropped bits are all zero, or the result is poison.
trunc nsw: Promises that the dropped bits all equal the result's sign bit, or the result is poison.
exact: Promises that no remainder is left and no set bit is shifted out, or the result is poison.
disjoint: Promises that no bit is set in both operands, so that this is also an add; otherwise the result is poison.
nneg: Promises that the operand is not negative, or the result is poison.
samesign: Promises that the operands have the same sign, or the result is poison.
fast: Allows every fast-math liberty: reassoc, nnan, ninf, nsz, arcp, contract and afn.
reassoc: Allows floating-point operations to be regrouped, although that changes the rounding.
nnan: Promises that neither an operand nor the result is a NaN, or the result is poison.
ninf: Promises that neither an operand nor the result is infinite, or the result is poison.
nsz: Allows the sign of a zero to be ignored.
arcp: Allows a division to become a multiplication by the reciprocal.
contract: Allows operations to be fused, as a multiply and an add into one with a single rounding.
afn: Allows a function such as sqrt or sin to be approximated.
weak: On cmpxchg, allows it to fail even when the values are equal; on a global, lets the linker take another definition.
volatile: The access must happen as written: it may not be removed, repeated or reordered with other volatile ones.
inalloca: Marks stack memory in which a call's arguments are built in place.
swifterror: Marks the slot through which a Swift function returns an error.
tail: Says that the callee uses none of the caller's stack, so the call may become a jump.
musttail: Requires the call to become a jump that reuses the caller's frame.
notail: Forbids the call to become a jump.
cleanup: Makes this landingpad receive every exception, so that it can clean up and resume.

eq: True if the operands are equal.
ne: True if the operands differ.
ugt: True if the first is greater than the second, both read as unsigned.
uge: True if the first is at least the second, both read as unsigned.
ult: True if the first is less than the second, both read as unsigned.
ule: True if the first is at most the second, both read as unsigned.
sgt: True if the first is greater than the second, both read as signed.
sge: True if the first is at least the second, both read as signed.
slt: True if the first is less than the second, both read as signed.
sle: True if the first is at most the second, both read as signed.
oeq: True if neither is a NaN and they are equal.
one: True if neither is a NaN and they differ.
ogt: True if neither is a NaN and the first is greater.
oge: True if neither is a NaN and the first is at least the second.
olt: True if neither is a NaN and the first is less.
ole: True if neither is a NaN and the first is at most the second.
ord: True if neither operand is a NaN.
uno: True if either operand is a NaN.
ueq: True if either is a NaN or they are equal.
une: True if either is a NaN or they differ.
fcmp ugt: True if either is a NaN or the first is greater.
fcmp uge: True if either is a NaN or the first is at least the second.
fcmp ult: True if either is a NaN or the first is less.
fcmp ule: True if either is a NaN or the first is at most the second.

atomic: No other thread can see this access half done.
unordered: The weakest atomic ordering: a read gives some value that was written, and no more is promised.
monotonic: All threads agree on the order of accesses to this address, but not to others.
acquire: Later accesses stay after this one, and see what came before the release that it read.
release: Earlier accesses stay before this one, for a thread that acquires it to see.
acq_rel: Both acquires and releases.
seq_cst: Acquires and releases, in one order that all threads agree on.
atomicrmw xchg: Stores the value as it is.

poison: The result of a broken promise: it spreads to what uses it, and branching on it is undefined behaviour.
undef: Any value at all, which may differ at each use.
null: The pointer whose address is zero.
zeroinitializer: A value in which every bit is zero.
ptr: A pointer, which does not say what it points to.
void: No value.
label: The type of a block, as the target of a jump.
half: A floating-point number of 16 bits.
float: A floating-point number of 32 bits.
double: A floating-point number of 64 bits.

define: Starts a function with a body.
declare: Names a function whose body is elsewhere.
global: A variable that lives as long as the program.
constant: A global that is never written.
internal: Only this module can name it, so passes see all of its uses.
private: As internal, and it is left out of the object file's symbols.
linkonce_odr: Other modules may hold an equivalent copy, and an unused one may be dropped.
dso_local: It is linked into the same program or library, so it can be reached directly.
unnamed_addr: Its address means nothing, so it may be merged with an equal one.
local_unnamed_addr: Its address means nothing within this module.
fastcc: A calling convention that the compiler chooses for speed.

align: Promises that the address is a multiple of this many bytes.
noundef: Passing or returning undef or poison here is undefined behaviour.
nonnull: Promises that the pointer is not null, or it is poison.
noalias: Promises that memory that is written and reached through this pointer is reached through no other meanwhile.
dereferenceable: Promises that this many bytes can be read at the pointer without a trap.
captures: Says what of the pointer may outlive the call.
range: Promises that the value is from the first bound up to but not including the second, or it is poison.
returned: The function always returns this argument.
signext: The value is sign-extended to fill its register.
zeroext: The value is zero-extended to fill its register.
byval: The callee gets its own copy of what the pointer points to.
sret: The pointer is where the function writes the struct that it returns.
readonly: Nothing is written through this pointer.
writeonly: Nothing is read through this pointer.
readnone: Nothing is read or written through this pointer.
memory: Says which memory the function may read or write.
nounwind: The function never throws.
noreturn: The function never returns normally.
willreturn: The function always returns or throws in the end.
mustprogress: Running forever without a visible effect is undefined behaviour here, so such a loop may be deleted.
norecurse: The function never calls itself, even through others.
nofree: The function frees no memory that existed before the call.
nosync: The function does not synchronize with other threads.
noinline: The function is never inlined.
alwaysinline: The function is inlined wherever that is possible.
optnone: Nearly all passes skip this function; clang adds this at -O0.
cold: This is rarely called, so paths that lead to it count as unlikely.
uwtable: The function gets an unwind table, even if it never throws.

!dbg: Points to the place in the source that this came from.
!tbaa: Gives the source type of the access, as accesses of unrelated types do not alias.
!prof: Gives measured or expected counts, such as how often each branch is taken.
!range: Promises that the value is within the listed ranges, or it is poison.
!nonnull: Promises that the loaded pointer is not null, or it is poison.
!noundef: Loading undef or poison here is undefined behaviour.
!llvm.loop: Holds hints and promises about the loop that this branch closes.
#dbg_value: Tells a debugger that a source variable has this value from here on.
#dbg_declare: Tells a debugger that a source variable lives at this address.
`
