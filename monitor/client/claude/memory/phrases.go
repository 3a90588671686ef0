package memory

import (
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// threadQuestion is what to ask about a thread that has no question noted.
func threadQuestion(title string) string {
	return "Where did we leave “" + title + "”, and what is next?"
}

// memoryProblem reports an index that could not be read.
func memoryProblem(err error) state.Problem {
	return state.Problem{Source: "memory", Text: words.Capital(redact.Line(err.Error(), 400)), Remedy: "Check that it is a text file that you can read."}
}
