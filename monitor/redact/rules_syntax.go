package redact

const (
	// quoted is a string in any kind of quotes. Its end may be cut off.
	quoted = `(?:"""([^\r\n]*?)"""|'''([^\r\n]*?)'''|"((?:[^"\\\r\n]|\\[^\r\n])*)|'([^'\r\n]*)|\x60([^\x60\r\n]*)|\\+"([^"\r\n]*?)(?:\\+"|$)|&quot;([^\r\n]*?)&quot;)`

	// bare is a value without quotes. Punctuation belongs to it, unless that ends it or starts the next setting.
	bare     = `([^ \t\r\n"'\x60=]` + bareTail
	bareTail = `[^ \t\r\n"'\x60]*?)(?:[;,)]{0,4}(?:[ \t\r\n"'\x60]|\\{1,8}[nr"]|$)|[;&,][A-Za-z][\w .-]{0,30}=|&&|\|\||</)`

	// argument is a word of a command line that is neither a flag nor a sign of the shell.
	argument = `(?:` + quoted + `|([^ \t\r\n"'\x60=<>|&(\[\\#-]` + bareTail + `)`

	// lineValue is a value without quotes or spaces that has the rest of its line to itself.
	lineValue = `([^ \t\r\n"'\x60=]|[^ \t\r\n"'\x60=][^ \t\r\n]*?[^ \t\r\n,;{(\[\\"'\x60])(?:[ \t]+#|[ \t]*(?:` + lineBreak + `|$))`

	// closing ends a name that stands in quotes or brackets.
	closing = `^(?:\\*["'\x60]|&quot;)?\]?`

	// nextLine goes on to the first word of the next line, past a tool's prefix.
	nextLine = `[ \t]*` + lineBreak + toolPrefix + `[-+]?[ \t]*`

	// These stand in a Before pattern, which sees the name too.
	lineStart = `(?:^|\n|\\n)` + toolPrefix + `[-+<>]?`
	anyName   = `[\w.-]+$`
	upperName = `(?:^|[^\w.]|\\n)[A-Z][A-Z0-9_]*$`

	// afterName rules out a name that ends a line or an argument, or that is part of a path.
	afterName = `^(?:[^ \r\n/,;)]|\) | +[^ \r\n]|\r?\n[^\n]*[Vv]alue)`

	restOfWord   = `^([^ \t\r\n"'\x60\\<]*)`
	restOfString = `^([^\r\n"'\x60]*)`
)

func assignments(values valueTests) []syntax {
	const (
		operator = `(?::{0,3}=|:|=>|[?+.]=|[=!]==?|\|\|=?|\?\?=?|<-|\)? (?:or|\?\?|\|\||\?:) )`
		// typed is the type in a declaration of Go, TypeScript, Rust, Python, Kotlin or C.
		typed = `(?:\??: ?&?(?:'static )?[A-Za-z][\w.<>\[\]?| ]{0,30}| string|\[\w*\])`
		// wrapped is what may open a literal: a prefix such as b or r, or a conversion.
		wrapped = `(?:[bruL@]|\[\]byte\(|(?:new )?(?:String|SecretStr|Secret|String::from|Buffer\.from|Some|aws\.String)\(|[\[(])?`
	)
	word, text := expr(restOfWord), expr(restOfString)
	code := patterns{values.looseExpression, values.variable, values.typeName}
	testResult := expr(`(?:^|[^\w.-])PASS$`)
	inCall := expr(`(?:\(|, |\{ ?)` + anyName)
	return []syntax{
		// password = "x", "password": "x", password: str = 'x'
		{
			Match:     expr(closing + `(?:` + typed + `(?:[ \t]*=| by lazy \{)|[ \t]*` + operator + `)[ \t]*` + wrapped + quoted),
			NotBefore: expr(`(?:\? ?|case )["']` + anyName), Unless: patterns{values.command}, Rest: text,
		},
		{Match: expr(closing + `[ \t]*[=:](?:[ \t]*\[|[ \t]*\()?` + nextLine + `(?:- )?` + quoted + `["'][,;)]?[ \t]*(?:\r?\n|$)`), Needs: values.unwordlike, Rest: text},

		// A generated password may hold any sign, so it takes the whole of its line.
		{Match: expr(`^(?:=|: +| += +)([!#-&(-\[\]-_a-~]+?);?(?:` + lineBreak + `|$)`), Before: expr(lineStart + ` *(?:- |export )?` + anyName), OnlyNoise: true, Rest: word},
		// A passphrase of several words without quotes
		{
			Match:  expr(`^(?:=|: | = )([a-z]+(?: [a-z]+){2,23})(?:` + lineBreak + `|$)`),
			Before: expr(lineStart + ` *(?:- )?(?:[A-Z][A-Z0-9_]*|[a-z_.-]*passphrase)$`),
			Unless: patterns{expr(`\b(?:the|an?|to|of|for|if|is|or|not|await|new)\b`)}, Rest: text,
		},
		// Environment="DB_PASSWORD=x y", and ;password={x;y} for ODBC
		{Match: expr(`^=([^"\r\n]*)"`), Before: expr(`(?:Environment=|-e |--env |- )"\w+$`), Rest: text},
		{Match: expr(`^=\{([^}\r\n]*)\}`), Before: expr(`;\w+$`), Needs: patterns{expr(`[^\w.]`)}, Rest: text},
		// A URL within a URL
		{Match: expr(`^%3[Dd]((?:[\w.~-]|%25)+)`), Rest: word},
		// DB_PASSWORD=x, --password=x, ?password=x&y, ;Password=x;
		{Match: expr(`^=` + bare), NotBefore: expr(`(?:\(|, |\{ ?|  |\t\t)[\w.]+$`), Unless: patterns{values.expression, expr(`^[(\[{>~]`)}, Rest: word},
		// An indented line may be an argument of a call, which ends with a comma.
		{Match: expr(`^=` + lineValue), NotBefore: inCall, Unless: patterns{values.expression, values.variable, expr(`^[(\[{>~]|^[\w.]+\)+$`)}, Rest: word},
		{Match: expr(`^=` + bare), Before: expr(`(?:  |\t\t)[A-Z][A-Z0-9_]*$`), Unless: code, Needs: values.unwordlike, Rest: word},
		// ${DB_PASSWORD:-x}
		{Match: expr(`^:[-=]([^}\r\n"']*)\}`), Before: expr(`\$\{\w+$`), Rest: word},

		// POSTGRES_PASSWORD: x and password: x, alone on a line
		{Match: expr(`^: +` + lineValue), Before: expr(upperName), NotBefore: testResult, Unless: patterns{values.expression, values.typeName, expr(`^[\[{|>]|^[*&][a-z_-]+$`)}, Rest: word},
		{
			Match: expr(`^:[ \t]+` + lineValue), Before: expr(lineStart + `[ \t]*(?:[-#] )?` + anyName), NotBefore: testResult,
			Unless: patterns{values.expression, values.typeName, values.variable, expr(`^[\[{|>]|^[*&][a-z_-]+$`)}, Rest: word,
		},
		// db_password = x, at the margin, where code seldom is
		{
			Match: expr(`^[ \t]*[:?]?=[ \t]*` + lineValue), Before: expr(lineStart + `(?: |[#;] ?)?` + anyName),
			Unless: patterns{values.expression, values.typeName, values.variable, expr(`^[(\[{]|^[a-z]\w*(?:\.[A-Za-z_]+$|\.\w+\.\w+$)`)}, Rest: word,
		},
		// The same when indented, under a heading such as [client]
		{
			Match: expr(`^ *= *` + lineValue), Before: expr(lineStart + `\[[\w "/:.-]+\]\r?\n(?:[^\n(){}]*\n)*[^\n]*$`),
			Unless: patterns{values.expression, values.variable}, Rest: word,
		},
		// What Java and Go print of an object, and a mapping of YAML on one line
		{Match: expr(`^=([^ \t\r\n"',(){}]{4,})(?:\}|, [^\r\n(){}]*\})`), Before: expr(`\w\{[^\n(){}]*$`), Unless: code, Rest: word},
		{Match: expr(`^:([^ \t\r\n"',:(){}\]]{4,})[ \]}]`), Before: expr(`(?:map\[|\{[A-Z]\w*:[^ ])[^\n]*$|\{[A-Z]\w*$`), Unless: code, Rest: word},
		{Match: expr(`^: ([a-z]{4,})(?:,| \})`), Before: expr(`(?:env|environment): \{[^\n]*$`), Unless: code, Rest: word},
		// curl -H 'X-Api-Key: x'
		{Match: expr(`^: ?([^ \t\r\n"'\\]+)\\?["']`), Before: expr(`(?:-H|--header)[ =]?\\?["']` + anyName), Rest: word},
		// Any name and value without quotes, where a word may be a variable or prose
		{
			Match:     expr(closing + `\**[ \t]*(?::?=|:|=>)\**[ \t]*([^ \t\r\n"'\x60=:][^ \t\r\n"'\x60]*?)(?:[;,)}\].]{0,6}(?:[ \t\r\n"'\x60]|\\{1,8}[nr"]|$)|[;&,]\w+[=:]|</)`),
			NotBefore: testResult, Needs: values.unwordlike, Unless: code, Rest: word,
		},
		{Match: expr(`^":[ \t]*(\d{4,})[ \t\r\n,}]`), Before: expr(`(?i)pass(?:word|code)$`), Rest: word},
		// password: |, with the value on the next line
		{Match: expr(`^: [|>][-+]?` + nextLine + lineValue), Rest: word},

		// --password x, "--password", "x"
		{
			Match: expr(`^(?: +` + argument + `|["'], ?` + quoted + `)`), Before: expr(`(?:^|[ \t\n"'\[])--?[a-z][\w.-]*$`), NotBefore: expr(`(?:^|\n)-[a-z][\w.-]*$|-no-[\w-]+$`),
			Unless: patterns{values.englishWord, values.typeName, expr(`^--?[a-z]|^[A-Z]+$`)}, Rest: word,
		},
		// ENV DB_PASSWORD x, #define PASSWORD "x", PASSWORD 'x' in SQL, requirepass x, and .netrc
		{
			Match:  expr(`^[ \t]+` + argument),
			Before: expr(`(?:(?:ENV|setenv|setx|SetEnv|set -g?x|configure set|config set) [^ \n]+|login [^ \n]+[ \t\r\n]+password|(?:set_header|add_header|Header set) [\w-]+)$`),
			Unless: patterns{values.englishWord}, Rest: word,
		},
		{
			Match:  expr(`^[ \t]+` + lineValue),
			Before: expr(lineStart + `[ \t]*(?:[a-z]+(?:_[a-z]+)+|[a-z]+(?:pw|pass|auth))$`),
			Unless: append(patterns{values.englishWord, expr(`^[A-Z][A-Za-z]*$|^[-=:]`)}, code...), Rest: word,
		},
		{
			Match:  expr(`^[ \t]+(?:FOR [^ \r\n]+ = )?(?:"([^"\r\n]*)"|'([^'\r\n]*)'|\x60([^ \x60\r\n:]*)\x60)`),
			Before: expr(`(?:#define \w+| PASSWORD|(?:with|encrypted|login) password|(?:[ {]:|\((?:setq|def|defvar) )[\w-]+|` + lineStart + `[ \t]*\w+)$`),
			Unless: patterns{expr(`^[\w.-]+(?:/[\w.-]+)+$`)}, Rest: text,
		},
		// A row of a table
		{Match: expr(`^[*\x60]* +[|│] +\x60?([^ \t\r\n|\x60]+)\x60? +[|│]`), Needs: append(patterns{expr(`[A-Za-z]`)}, values.unwordlike...), Unless: code, Rest: word},
		// The password for root is: x
		{
			Match: expr(`^(?: [\w@.'-]+){1,6}: +([^ \t\r\n]{8,})[ \t]*(?:` + lineBreak + `|$)`), NotBefore: testResult,
			Needs: patterns{expr(`\d`), expr(`[A-Z]`), expr(`[a-z]`), expr(`\d[A-Za-z]|[!#%&*+]`)}, Unless: append(patterns{expr(`^SHA256:|^\d{4}-\d\d-|^[0-9A-F:]+$`)}, code...), Rest: word,
		},
		// the password is x
		{Match: expr(`^(?: is:?| was| to)?[ \t]+["'\x60]?([A-Za-z0-9][\w!@#$%^&*+/=~-]{6,}(?:\.[\w-]{6,})*)[.,;]?(?:[ \t\r\n"'\x60]|$)`), Needs: patterns{values.scrambledHard, expr(`\d`), expr(`[g-zG-Z]|[^\n]{32}`)}, NotBefore: expr(`[.-]$`), Unless: patterns{values.variable}, Rest: word},
		{Match: expr(`^(?: is:?| was)?[ \t]+["'\x60]?([A-Za-z][\w!@#$%^&*+-]{5,})[.,;]?(?:[ \t\r\n"'\x60]|$)`), Before: expr(`(?i)pass(?:word|phrase)$`), Needs: patterns{expr(`\d`)}, Unless: code, Rest: word},

		// set("password", "x"), setPassword("x")
		{Match: expr(`^["'],[ \t]*` + quoted + `["'] ?\)`), Before: expr(`\( ?["'][A-Z][A-Z0-9_]*$`), Rest: text},
		{Match: expr(`^["'],[ \t]*(?:default=)?(?:"\\"([^"\\]*)|` + quoted + `)`), Before: expr(`(?:[(\[{] ?|"String", )["']` + anyName), Needs: values.unwordlike, Rest: text},
		{Match: expr(`^\(` + quoted), Needs: values.unwordlike, NotBefore: expr(`(?i)(?:\b|_)(?:get|has|is|delete|remove|read|load|fetch|find|lookup)\w*$`), Rest: text},

		// <password>x</password>, <property name="password">x</property>
		{Match: expr(`^"?(?: [\w:]+="[^"\r\n]*")*>(?:` + nextLine + `)?(?:<!\[CDATA\[([^\r\n]*?)\]\]>|([^<\r\n]*?)(?:(?:` + nextLine + `)?</|$))`), Before: expr(`<(?:\w+:|[\w:-]+ (?:name|key)=")?` + anyName), Unless: patterns{expr(`^[({=]`)}, Rest: word},
		// A name and a value in fields of their own, in XML, JSON, YAML or HCL
		{
			Match:  expr(`^(?:\\?["'],?|</\w+>)?(?:` + nextLine + `| *)(?:<(?:value|string)>([^<\r\n]*)|\\?["']?(?:Parameter|android:)?[Vv]alue\\?["']? *[:=] *` + argument + `)`),
			Before: expr(`(?i)(?:name|key)\\?["']? *[:=>] *\\?["']?[\w.:/-]+$`), Unless: patterns{values.expression, expr(`^[{|>]`)}, Rest: text,
		},
		// variable "db_password" { default = "x" }
		{Match: expr(`^" \{[^{}]*?\bdefault *= *` + quoted), Before: expr(`variable "` + anyName), Rest: text},
	}
}
