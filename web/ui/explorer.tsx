// The link that has Compiler Explorer run LLVM's own opt. It is the only way for a text to leave the browser.

/** Servers commonly refuse an address that is longer. */
const longestSafeAddress = 8000;

export function ExplorerLink({ address }: { address: string }) {
  return (
    <p>
      <a href={address} target="_blank" rel="noopener noreferrer">
        Open in Compiler Explorer
      </a>{" "}
      to ask LLVM’s own <code>opt</code>. This sends the IR and the pipeline to godbolt.org
      {address.length > longestSafeAddress && ", which may refuse so long a link"}.
    </p>
  );
}
