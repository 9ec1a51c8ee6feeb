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
