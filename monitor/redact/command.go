package redact

import (
	"slices"
	"strings"
)

// Command is Line for the arguments of a process. Joining them would hide where a password with a
// space in it ends, so the value of each flag is first judged as a whole.
func Command(args []string, length int) string {
	shown := slices.Clone(args)
	for i, arg := range args {
		if !strings.Contains(arg, " ") {
			continue
		}
		flag, _, hasValue := strings.Cut(arg, "=")
		if hasValue && takesSecret(flag+"=", arg[len(flag)+1:]) {
			shown[i] = flag + "=" + mask
		} else if i > 0 && takesSecret(args[0]+" "+args[i-1]+" ", arg) {
			shown[i] = mask
		}
	}
	return Line(strings.Join(shown, " "), length)
}

// takesSecret reports whether the whole of a value is masked when it stands in quotes after a lead.
func takesSecret(lead, value string) bool {
	return strings.HasSuffix(Secrets(lead+`"`+strings.ReplaceAll(value, `"`, "'")+`"`), `"`+mask+`"`)
}
