package review

import (
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// maxLineRead is how much of a line of a test is read.
const maxLineRead = 1000

// A purpose is what a line does for its test.
type purpose uint8

const (
	// prepares is a line that checks nothing.
	prepares purpose = iota
	// asserts is an assertion, a line within one, or a value that is named as the expected one.
	asserts
	// reports fails the test when it is reached, as t.Errorf does. Its text is only a message.
	reports
	// lists is a line of values only, such as a row of a table of cases.
	lists
	// declares begins a test.
	declares
)

// A testLine is a line that an edit has added to a test or removed from it.
type testLine struct {
	file, text string
	tokens     []token
	purpose    purpose
}

// testLines reads one side of a diff of code: mark is '-' for the removed lines and '+' for the added.
func testLines(file string, diff []client.Hunk, mark byte) (lines []testLine) {
	for _, hunk := range diff {
		side := sideOf(hunk, mark)
		open := 0 // The brackets that an assertion has left open.
		for i, marked := range side {
			line := testLine{file: file, text: head(strings.TrimSpace(marked[1:]), maxLineRead)}
			line.tokens = tokensOf(line.text)
			line.purpose = purposeOf(line, side[i+1:])
			if line.purpose == reports && i > 0 && guardsError(side[i-1]) {
				line.purpose = prepares
			}
			if open > 0 && line.purpose != declares {
				line.purpose = asserts
			}
			if line.purpose == asserts && !strings.HasPrefix(line.text, "if ") {
				open = max(open+depthChange(line.tokens), 0)
			}
			if marked[0] == mark && len(line.tokens) > 0 && !isFiller(line.text) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// sideOf gives a hunk's lines as they were before it, or as they are after it, with their marks.
func sideOf(hunk client.Hunk, mark byte) (lines []string) {
	for _, line := range hunk.Lines {
		if line != "" && (line[0] == mark || line[0] == ' ') {
			lines = append(lines, line)
		}
	}
	return lines
}

// purposeOf judges a line by its words, and a condition by the lines that follow it.
func purposeOf(line testLine, following []string) purpose {
	switch {
	case isDeclaration(line.text):
		return declares
	case isReport(line.text):
		return reports
	case slices.ContainsFunc(line.tokens, isAssertingWord):
		return asserts
	case hasAnyPrefix(line.text, "if ", "} else if "):
		guardsReport := len(following) == 0 || isReport(strings.TrimSpace(following[0][1:]))
		if guardsReport && !guardsError(line.text) {
			return asserts
		}
	case strings.Count(line.text, "`")%2 == 1: // It begins or ends a string of several lines.
	case !slices.ContainsFunc(line.tokens, func(t token) bool { return t.kind == identifier }):
		return lists
	}
	return prepares
}

// guardsError knows Go's check that a step has worked, which comes and goes with the step.
func guardsError(line string) bool { return strings.HasSuffix(line, "err != nil {") }

func isReport(line string) bool {
	return hasAnyPrefix(line, "t.Error", "t.Fatal", "t.Fail", "pytest.fail(", "self.fail(", "fail(", "panic!(", "raise AssertionError")
}

// isAssertingWord knows the words that begin an assertion, and those that name an expected value.
func isAssertingWord(t token) bool {
	if t.kind != identifier {
		return false
	}
	word := strings.ToLower(t.text)
	return hasAnyPrefix(word, "assert", "expect", "want", "refute", "must_") || slices.Contains([]string{"require", "should", "raises", "verify"}, word)
}

// isMatcher knows the names that say how values are compared, such as assertEqual, toBe and Contains.
func isMatcher(word string) bool {
	isJest := len(word) > 2 && strings.HasPrefix(word, "to") && 'A' <= word[2] && word[2] <= 'Z'
	word = strings.ToLower(word)
	return isJest || hasAnyPrefix(word, "assert", "refute", "must_", "equal", "deepequal", "strictequal", "deepstrictequal", "isequal") ||
		slices.Contains(matchers, word)
}

var matchers = strings.Fields("not in is or and eq be ok approx any all raises throws rejects contains notcontains include includes match matches " +
	"hasprefix hassuffix startswith endswith notequal nil notnil empty notempty true false greater less error noerror erroris len indelta")

// An expectation is what an assertion checks, apart from the names in it.
type expectation struct {
	// demands are its comparisons, its matchers and the values that they expect.
	demands []string
	// inputs are the values that it passes to the code under test.
	inputs []string
	// names are its variables and constants, and fields those of them that follow a dot.
	names, fields []string
	hasValue      bool
}

var comparisons = strings.Fields("== != === !== < > <= >= ! || && -")

func expectationOf(tokens []token) (e expectation) {
	var inCall []bool // For each open parenthesis, whether it is within a call of the code under test.
	for i, t := range tokens {
		isInput := len(inCall) > 0 && inCall[len(inCall)-1]
		leadsOn := i+1 < len(tokens) && (tokens[i+1].is("(") || tokens[i+1].is("."))
		switch {
		case t.is("("):
			inCall = append(inCall, isInput || (i > 0 && isCodeUnderTest(tokens[i-1])))
		case t.is(")"):
			inCall = inCall[:max(len(inCall)-1, 0)]
		case t.isLiteral() && isInput:
			e.inputs = append(e.inputs, t.text)
		case t.isLiteral():
			e.demands = append(e.demands, t.text)
			e.hasValue = true
		case isInput:
		case t.kind == sign && slices.Contains(comparisons, t.text), t.kind == identifier && isMatcher(t.text):
			e.demands = append(e.demands, t.text)
		case t.kind == identifier && !leadsOn:
			e.names = append(e.names, t.text)
			if i > 0 && tokens[i-1].is(".") {
				e.fields = append(e.fields, t.text)
			}
		}
	}
	return e
}

// isCodeUnderTest judges the token before a parenthesis.
func isCodeUnderTest(callee token) bool {
	isAssertion := isMatcher(callee.text) || (isAssertingWord(callee) && callee.text != "require")
	return callee.kind == identifier && !isAssertion
}

// isKeptBy reports whether a new assertion checks what an old one did. A call may have gained or lost
// arguments. Where a value is spelled out, the only names that matter are those of fields.
func (e expectation) isKeptBy(next expectation, wasRenamed func(name string) bool) bool {
	sameInputs := isSubsequence(e.inputs, next.inputs) || isSubsequence(next.inputs, e.inputs)
	if !sameInputs || !slices.Equal(e.demands, next.demands) {
		return false
	}
	isLost := func(name string) bool { return !slices.Contains(next.names, name) && !wasRenamed(name) }
	if e.hasValue {
		return !slices.ContainsFunc(e.fields, isLost)
	}
	return !slices.ContainsFunc(e.names, isLost)
}

// isEscape knows the lines that let a test end before its checks, or swallow their failure.
func isEscape(line testLine) bool {
	text := strings.TrimSuffix(line.text, ";")
	return text == "return" || strings.HasSuffix(text, ") return") || strings.HasSuffix(text, ": return") ||
		hasAnyPrefix(text, "except:", "except AssertionError", "except Exception", "} catch", "if False", "if false", "if (false)", "with suppress(", "with contextlib.suppress(")
}
