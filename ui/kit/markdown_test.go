package kit

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"
)

// marked writes a Label's text with «bold» and ‹code› marked.
func marked(label *Label) string {
	var out strings.Builder
	marks := map[style][2]string{boldStyle: {"«", "»"}, codeStyle: {"‹", "›"}, boldStyle | codeStyle: {"‹", "›"}}
	var last style
	for i := range len(label.styles) {
		if look := style(label.styles[i]); look != last {
			out.WriteString(marks[last][1] + marks[look][0])
			last = look
		}
		out.WriteByte(label.text[i])
	}
	return out.String() + marks[last][1] + label.text[len(label.styles):]
}

func TestMarkdownReadsCleanly(t *testing.T) {
	for source, want := range map[string]string{
		"**Done.** Run `make test`, **now**.":    "«Done.» Run ‹make test›, «now».",
		"**Note:** it is **`a*b`**":              "«Note:» it is ‹a*b›",
		"这是**重要**的":                              "这是«重要»的",
		"## Next\n- one\n  - two\n\n3. three":    "«Next»\n• one\n• two\n3. three",
		"> quoted\n\n---\nafter":                 "quoted\nafter",
		"```sh\nrm **/*.o `ls`\n```":             "‹rm **/*.o `ls`›",
		"[the docs](https://example.com/a_b)":    "the docs (https://example.com/a_b)",
		"![a cat](https://example.com/cat.png)":  "[image: a cat]",
		"- old()\n+ new()":                       "- old()\n+ new()",
		"```diff\n- old()\n+ new()\n```\n- item": "‹- old()\n+ new()›\n• item",
	} {
		if got := marked(MarkdownLine(source)); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestMarkdownLeavesCommandsAndPathsExact(t *testing.T) {
	for _, source := range []string{
		"pkg/__init__.py and _private_",
		"rm *.o build/*.a",
		"src/**/*.go and docs/**/*.md",
		"2**8 + 2**4, f(**kwargs) and ***",
		`C:\Users\_me\*.txt`,
		"Vec<T> &amp; <img src=\"https://example.com/x.png\">",
		"<script>alert(1)</script>",
		"handlers[i](event) and a[0] and ![x",
		"docker run \\\nnginx",
		"[1]: https://example.com",
		"an odd ` tick",
	} {
		if got := marked(MarkdownLine(source)); got != source {
			t.Errorf("got %q, want %q", got, source)
		}
	}
}

func TestAPhraseDrawsItsCommandsAsCode(t *testing.T) {
	for text, want := range map[string]string{
		"Run `pitwall quit`, then `pitwall`": "Run ‹pitwall quit›, then ‹pitwall›",
		"an odd ` tick, **as it is**":        "an odd ` tick, **as it is**",
	} {
		if got := marked(Phrase(text)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// FuzzMarkdown checks that any text can be laid out, with a style for each of its bytes.
func FuzzMarkdown(f *testing.F) {
	test.NewTempApp(f)
	for _, source := range []string{"", "- \n-", "**é宽** `\xff`", "> - ```\n>\tx", "[a](b) ![](c)", strings.Repeat("- ", 50) + "x", "a\\"} {
		f.Add(source, uint8(40))
	}
	f.Fuzz(func(t *testing.T, source string, width uint8) {
		label := MarkdownLine(source).Lines(3)
		if len(label.styles) != len(label.text) {
			t.Fatalf("got %d styles, want %d", len(label.styles), len(label.text))
		}
		label.height(float32(width))
		orEmpty(Markdown(source)).height(float32(width))
	})
}
