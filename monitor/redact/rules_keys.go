package redact

const (
	lineBreak = `(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)`

	// toolPrefix is what a tool puts before a line: grep's path and number, or a line number.
	toolPrefix = `(?:[^ \t\r\n]{0,160}[:-]| {0,8}\d{1,7}(?:[\t→]| ?[|│:]| ))?`

	// logPrefix may also be the time or the service's name in a log, or what git blame adds.
	logPrefix = `(?:[^\r\n]{0,80}\d\d:\d\d:\d\d[^\r\n]{0,60} |[\w.-]{1,40} +\| |` + toolPrefix + `)`

	// keyPrefix also has a diff's sign, a comment's mark, indentation and the opening of a string.
	keyPrefix = logPrefix + `[-+<>#*/"'\x60 \t]{0,40}`

	// keySuffix ends a line of a key within source code.
	keySuffix = `(?:(?:\\r)?\\n)?["'\x60]?[ \t]{0,4}[+,.\\$]?`

	// keyGap is a line break, or the space that is left of one after `echo $KEY`.
	keyGap = `(?:` + keySuffix + lineBreak + keyPrefix + `| )`

	// armour is what may come between a key's header and its first line.
	armour = `(?:` + lineBreak + `(?:[^\r\n\\]*[^\w\r\n\\])?(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]*){0,3}(?:` + lineBreak + `(?:[^\r\n\\]*[-:→+ \t])?)?`

	// afterHeader leads from a header to the first line of its body.
	afterHeader = `(?:` + armour + keySuffix + lineBreak + keyPrefix + `| )`

	privateLabel = `[A-Z0-9 ]*(?:PRIVATE KEY|SECRET KEY|Static key)[A-Za-z0-9 ]*----`
)

func privateKeys() keyRules {
	return keyRules{
		Gap: expr(`^` + keyGap + `$`),
		// A last line is padded, comes before the trailer, or looks like no word.
		LastLine: expr(`^` + keyGap + `(?:([A-Za-z0-9+/]{1,31}={1,2})(?:[^\w=]|$)|([A-Za-z0-9/][A-Za-z0-9+/]{0,30})(?:` + keyGap + `)?-----END |` +
			`([A-Za-z0-9/]{0,28}(?:\d[A-Za-z]|[a-z][A-Z]{2}|[A-Za-z0-9]\+)[A-Za-z0-9+/]{0,28})` + keySuffix + `(?:` + lineBreak + `|$))`),
		Private: keyMarks{
			Before: expr(`(?:BEGIN (?:OpenVPN )?` + privateLabel + `-?|Private-Lines: \d+)` + afterHeader + `?$`),
			// These are the first bytes of PKCS #1, PKCS #8, SEC 1, OpenSSH and PKCS #12, and of a PEM key that was encoded again.
			Start: expr(`^\+?(?:MII[A-Za-z0-9+/]{2}[AQgw]IBA(?:AK|DAN|z)|MI[GH][A-Za-z0-9+/]AgE(?:AMB|BB)|M[A-H][A-Za-z0-9]CAQ(?:EE|Aw)|b3BlbnNzaC1rZXktdjE|` +
				`LS0tLS1CRUdJTi(?:BQUklWQVRF|BSU0EgUFJJVkFUR|BFQyBQUklWQVRF|BEU0EgUFJJVkFUR|BPUEVOU1NIIFBSSVZBVE|BFTkNSWVBURUQgUFJJVkFUR))`),
			After: expr(`^(?:` + keyGap + `)?-----END (?:OpenVPN )?` + privateLabel),
		},
		Public: keyMarks{
			Before: expr(`(?:BEGIN [A-Z0-9 #]*----+|Public-Lines: \d+)` + afterHeader + `$`),
			// These are the first bytes of a certificate, a public key and some kinds of image.
			Start: expr(`^\+?(?:MII[A-Za-z0-9+/]{2}[DTjz]CC|MII[A-Za-z0-9+/]{3}ANBgkq|MFkwEwYH|iVBORw0KGg|/9j/|R0lGOD)`),
			After: expr(`^` + keyGap + `(?:=[A-Za-z0-9+/]{4}` + keyGap + `)?-----END `),
		},
		// PEM has 64 characters to a line and OpenSSH has 70. A hash in hexadecimal has only one case.
		Bare:      patterns{expr(`^\+?[A-Za-z0-9+/]{62}(?:[A-Za-z0-9+/]{6})?[A-Za-z0-9+/=]{2}$`), expr(`[G-Z]`), expr(`[g-z]`), expr(scrambled)},
		LineStart: expr(`(?:^|\n|\\n)` + logPrefix + `[-+<># \t]*$|"$`),
		LineEnd:   expr(`^(?:[ \t$]*(?:` + lineBreak + `|$)| [A-Za-z0-9+/]{64})`),
		// A leading plus may be a diff's, so it stays.
		Body: expr(`^\+?([^\n]+)`),
	}
}
