package embeds

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/optplay/optplay/playground/link"
)

func expect(t *testing.T, find func(string) ([]Example, error), page string, want ...Example) {
	t.Helper()
	got, err := find(page)
	if diff := cmp.Diff(want, got, cmpopts.EquateErrors()); err != nil || diff != "" {
		t.Errorf("error %v; (-want +got):\n%s", err, diff)
	}
}

func TestHTML(t *testing.T) {
	expect(t, InHTML, `<!doctype html>
<opt-play passes="default&lt;O2&gt;"><pre>
a &lt;4 x i8&gt;
  b
</pre><p>a caption</p></opt-play>
<opt-play passes="dce">
    bare

      text
</opt-play>
<div class="highlight-llvm"><pre><span>; RUN: opt -S -passes='a, b' %s</span><br>c</pre></div>
<pre class="language-llvm">no pipeline</pre>
<pre class="language-c">; RUN: opt -passes=dce</pre>
<script>"<opt-play>in a script</opt-play>"</script><!-- <opt-play>in a comment</opt-play> -->
<div data-optplay="unchecked"><opt-play>meant to fail</opt-play></div>
<iframe src="embed.html?readonly#ir=d&amp;passes=e"></iframe>
<a href="#section">other</a> <a href="/#v1=eJw">cut</a>`,
		Example{Line: 2, IR: "a <4 x i8>\n  b", Passes: "default<O2>"},
		Example{Line: 6, IR: "bare\n\n  text", Passes: "dce"},
		Example{Line: 11, IR: "c", Passes: "a, b"},
		Example{Line: 16, IR: "d", Passes: "e"},
		Example{Line: 17, Err: link.ErrTruncated},
	)
}

func TestMarkdown(t *testing.T) {
	expect(t, InMarkdown, strings.ReplaceAll(`# Title

'''llvm
; RUN: opt -passes=dce < %s
a <i8>
'''

<opt-play passes="sroa" readonly>

'''llvm
; RUN: opt -passes=dce
b

c
'''

</opt-play>

'''html
<opt-play>only shown</opt-play> https://example.com/#ir=shown
'''

See [this][one], not '<opt-play>', and
https://example.com/#ir=e&passes=gvn too.

[one]: https://example.com/#ir=d
`, "'", "`"),
		Example{Line: 3, IR: "a <i8>", Passes: "dce"},
		Example{Line: 8, IR: "; RUN: opt -passes=dce\nb\n\nc", Passes: "sroa"},
		Example{Line: 23, IR: "d"},
		Example{Line: 24, IR: "e", Passes: "gvn"},
	)
}

func TestRunLines(t *testing.T) {
	for line, want := range map[string]string{
		"opt -O2":                          "opt -O2",
		"opt-22 -S < %s -Oz | FileCheck":   "opt-22 -S < %s -Oz",
		"opt -p sroa %s":                   "opt -p sroa %s",
		"opt -passes gvn":                  "opt -passes gvn",
		"opt -O1\n; RUN: opt -passes=gvn":  "gvn",
		"llc -O2 < %s":                     "",
		"opt -S %s | llc -O2":              "",
		"opt -print-after-all -S\n -O2 %s": "",
	} {
		example, isLive := splitRunLine("; RUN: " + line + "\nx")
		if example.Passes != want || isLive != (want != "") {
			t.Errorf("%q gives %q, %v; want %q", line, example.Passes, isLive, want)
		}
	}
}

func TestRST(t *testing.T) {
	expect(t, InRST, strings.NewReplacer("'", "`", "\n", "\r\n").Replace(`Title
=====

.. code-block:: llvm
   :caption: a long
      caption

   ; RUN: opt -O2
   a <i8>

     b

Not IR::

   ; RUN: opt -O1 https://example.com/#ir=shown

.. highlight:: llvm
.. note::

   * Now it is::

	; RUN: opt -passes=dce
	c

     See 'this <https://example.com/#ir=d>'_, not ''https://example.com/#ir=shown''.

.. a comment

   .. code:: llvm

      ; RUN: opt -O3

.. raw:: html

   <opt-play passes="sroa">

.. code::

   e

.. raw:: html

   </opt-play>

.. code-block:: text

   ; RUN: opt -Os

.. _target: https://example.com/#ir=f&passes=gvn
`),
		Example{Line: 4, IR: "a <i8>\n\n  b", Passes: "opt -O2"},
		Example{Line: 20, IR: "c", Passes: "dce"},
		Example{Line: 25, IR: "d"},
		Example{Line: 35, IR: "e", Passes: "sroa"},
		Example{Line: 49, IR: "f", Passes: "gvn"},
	)
}
