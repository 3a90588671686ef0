package doctor

import (
	"fmt"
	"strings"
	"syscall"

	"github.com/pitwall-tray/pitwall/monitor/lazy"
)

// A text is a finding's words in two forms: in full for the user, and with all that is the user's
// own left out for a bug report.
//
// No pattern can tell a title or a project's name from other words, so nothing is searched for and
// removed. A report holds only the constants of this program, numbers, and what a check has marked
// as public. A check that marks nothing can therefore leak nothing.
type text struct{ full, public string }

// A constant is a string in the source. The compiler refuses a variable in its place.
type constant string

// A public string holds nothing of the user's.
type public string

// withheld stands for what a report leaves out.
const withheld = "…"

// say is Sprintf. Only its arguments of type int and public appear in a bug report.
func say(format constant, args ...any) text {
	shown := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case int, public:
			shown[i] = arg
		default:
			shown[i] = withheld + systemError(fmt.Sprint(arg))
		}
	}
	return text{full: fmt.Sprintf(string(format), args...), public: fmt.Sprintf(string(format), shown...)}
}

// systemError gives the OS's own error that ends a private text, in brackets. It is empty if there is none.
func systemError(private string) string {
	const highestErrno = 150
	for number := syscall.Errno(1); number <= highestErrno; number++ {
		if strings.HasSuffix(private, ": "+number.Error()) {
			return " (" + number.Error() + ")"
		}
	}
	return ""
}

var versionNumber = lazy.Regexp(`^\d+(\.\d+)*$`)

// version makes outside text public if it is a version's number and nothing more.
func version(outside string) any {
	if versionNumber().MatchString(outside) {
		return public(outside)
	}
	return outside
}
