package kit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"golang.org/x/image/font/opentype"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestEachRoleStateAndStrideLooksDifferent(t *testing.T) {
	seen := map[string]pose{}
	for role := range outfits {
		all := []pose{{state: state.AgentDone}, {state: state.AgentFailed}, {state: state.AgentStopped}}
		for stride := range strides {
			all = append(all, pose{state: state.AgentRunning, stride: stride})
		}
		for _, p := range all {
			p.role = role
			picture := fmt.Sprint(p.draw())
			if twin, known := seen[picture]; known {
				t.Errorf("%+v looks like %+v", p, twin)
			}
			seen[picture] = p
		}
	}
	if len(outfits) != 8 {
		t.Errorf("there are %d outfits, want 8", len(outfits))
	}
}

// Fyne rounds the baseline down the page and may round the line's height up it.
func TestNoFontLosesItsUnderscoresOrDescenders(t *testing.T) {
	for _, style := range []fyne.TextStyle{{}, {Bold: true}, {Monospace: true}} {
		parsed, err := opentype.Parse(new(Theme).Font(style).Content())
		if err != nil {
			t.Fatal(err)
		}
		for _, scale := range []float64{1, 1.25, 1.5, 2} {
			face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: bodySize * scale, DPI: 72})
			if err != nil {
				t.Fatal(err)
			}
			line := face.Metrics()
			for _, r := range "_gjy" {
				if bounds, _, _ := face.GlyphBounds(r); line.Ascent.Ceil()+bounds.Max.Y.Round() > (line.Ascent + line.Descent).Round() {
					t.Errorf("%+v at scale %v cuts %q", style, scale, r)
				}
			}
		}
	}
}

func TestAnAgentKeepsItsCoatAndOthersDiffer(t *testing.T) {
	looks := map[[2]int]bool{}
	for n := range 500 {
		agent := state.Agent{ID: fmt.Sprintf("a%016x", n*7919), Role: "new role", State: state.AgentRunning}
		first := poseOf(agent, n)
		agent.State = state.AgentDone
		if last := poseOf(agent, -1); last.coat != first.coat || last.marking != first.marking || last.role != state.General {
			t.Fatalf("%+v became %+v, want the same coat and marking, and the general role", first, last)
		}
		looks[[2]int{first.coat, first.marking}] = true
	}
	if len(looks) != len(coats)*len(markings) {
		t.Errorf("500 agents have %d looks, want %d", len(looks), len(coats)*len(markings))
	}
}

func TestLinesKeepTheirBreaksAndIndents(t *testing.T) {
	test.NewTempApp(t)
	if got, want := shownLines(Prose("a\r\n\r\n\tb c\n"), 500), []string{"a", "", "    b c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := shownLines(Text("one two three four five").Lines(2), 60); len(got) != 2 || !strings.HasSuffix(got[1], "…") {
		t.Errorf("got the lines %q, want two that end in an ellipsis", got)
	}
}

// FuzzWrap checks that wrapping ends, loses no character and keeps to its width.
func FuzzWrap(f *testing.F) {
	test.NewTempApp(f)
	for _, text := range []string{"plain words in a row", strings.Repeat("W", 900), "é宽😀 \n\n  x", "  ", strings.Repeat(" ", 700) + "x", "         \x1e" + strings.Repeat(" ", 40)} {
		f.Add(text, uint16(80))
		f.Add(text, uint16(0))
	}
	f.Fuzz(func(t *testing.T, text string, width uint16) {
		label := Text(string([]rune(text))).Wrap()
		lines := shownLines(label, float32(width))
		squeeze := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "").Replace
		if got, want := squeeze(strings.Join(lines, "")), squeeze(label.text); got != want {
			t.Errorf("%q became %q", want, got)
		}
		for _, line := range lines {
			// Kerning across a space can add a little to the sum of the words.
			if line != "    " && len([]rune(line)) > 1 && label.measure(line) > float32(width)*1.05+2 {
				t.Errorf("%q is wider than %d", line, width)
			}
		}
	})
}

func TestAChartsScaleIsRound(t *testing.T) {
	for value, want := range map[float64]float64{0: 1, 1: 1, 17.3: 20, 35.5: 40, 95: 100, 1200: 2000} {
		if got := roundUp(value); got != want {
			t.Errorf("roundUp(%v) = %v, want %v", value, got, want)
		}
	}
}
