package redact

import "slices"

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

	passesAsVerb = `(?:[Tt]ests?|[Cc]hecks?|[Aa]ll|should|must|now) pass$`

	// afterName rules out a name that ends a line or an argument, or that is part of a path.
	afterName = `^(?:[^ \r\n/,;)]|\) | +[^ \r\n]|\r?\n[^\n]*[Vv]alue)`
)

var (
	restOfWord   = expr(`^([^ \t\r\n"'\x60\\<]*)`)
	restOfString = expr(`^([^\r\n"'\x60]*)`)

	// testResult is the PASS that a test runner prints, or the verb.
	testResult = expr(`(?:^|[^\w.-])PASS$|` + passesAsVerb)
	// yamlStructure opens a list, a mapping or a block, or is an anchor or an alias.
	yamlStructure = expr(`^[\[{|>]|^[*&][a-z_-]+$`)
)

// assignments lists the syntaxes in the order in which they are tried. The first to find a secret decides how far it reaches.
func assignments(values valueTests) []syntax {
	return slices.Concat(
		stringLiterals(values), equalsSigns(values), settingLines(values), inlineValues(values),
		spacedValues(values), sentences(values), callArguments(values), markupFields(values),
	)
}

// stringLiterals are values in quotes, in code and in data.
func stringLiterals(values valueTests) []syntax {
	const (
		operator = `(?::{0,3}=|:|=>|[?+.]=|[=!]==?|\|\|=?|\?\?=?|<-|\)? (?:or|\?\?|\|\||\?:) )`
		// typed is the type in a declaration of Go, TypeScript, Rust, Python, Kotlin or C.
		typed = `(?:\??: ?&?(?:'static )?[A-Za-z][\w.<>\[\]?| ]{0,30}| string|\[\w*\])`
		// wrapped is what may open a literal: a prefix such as b or r, or a conversion.
		wrapped = `(?:[bruL@]|\[\]byte\(|(?:new )?(?:String|SecretStr|Secret|String::from|Buffer\.from|Some|aws\.String)\(|[\[(])?`
	)
	return []syntax{
		// password = "x", "password": "x", password: str = 'x'
		{
			Match:     expr(closing + `(?:` + typed + `(?:[ \t]*=| by lazy \{)| \{ get;[\w; ]*\} =|[ \t]*` + operator + `)[ \t]*` + wrapped + quoted),
			NotBefore: expr(`(?:\? ?|case )["']` + anyName + `|` + passesAsVerb),
			Unless:    patterns{values.command},
			Rest:      restOfString,
		},
		// The same on the next line
		{
			Match: expr(closing + `[ \t]*[=:](?:[ \t]*\[|[ \t]*\()?` + nextLine + `(?:- )?` + quoted + `["'][,;)]?[ \t]*(?:\r?\n|$)`),
			Needs: values.unwordlike,
			Rest:  restOfString,
		},

		// The same within any call, unless that looks a secret up by its name
		{
			Match:  expr(closing + `(?:` + typed + `)?[ \t]*(?::?=|:)[ \t]*(?:new )?[\w.:]+\((?:default ?= ?)?["']([^"' \r\n]{8,})["'][,)]`),
			Needs:  values.unwordlike,
			Unless: patterns{expr(`(?i)(?:^|[^a-z])` + secretWord + `(?:$|[^a-z0-9])|[a-z][:/.][a-z]|^[#.]`)},
			Rest:   restOfWord,
		},
	}
}

// equalsSigns are values without quotes in .env files, shells, URLs and connection strings.
func equalsSigns(values valueTests) []syntax {
	return []syntax{
		// A generated password may hold any sign, so it takes the whole of its line.
		{
			Match:     expr(`^(?:=|: +| += +)([!#-&(-\[\]-_a-~]+?);?(?:` + lineBreak + `|$)`),
			Before:    expr(lineStart + ` *(?:- |export )?` + anyName),
			OnlyNoise: true,
			Rest:      restOfWord,
		},
		// A passphrase of several words without quotes
		{
			Match:  expr(`^(?:=|: | = )([a-z]+(?: [a-z]+){2,23})(?:` + lineBreak + `|$)`),
			Before: expr(lineStart + ` *(?:- )?(?:[A-Z][A-Z0-9_]*|[a-z_.-]*passphrase)$`),
			Unless: patterns{expr(`\b(?:the|an?|to|of|for|if|is|or|not|await|new)\b`)},
			Rest:   restOfString,
		},
		// Environment="DB_PASSWORD=x y"
		{Match: expr(`^=([^"=\r\n]*)"`), Before: expr(`(?:Environment=|-e |--env |- )"\w+$`), Rest: restOfString},
		// ;password={x;y}, for ODBC
		{Match: expr(`^=\{([^}\r\n]*)\}`), Before: expr(`;\w+$`), Needs: patterns{expr(`[^\w.]`)}, Rest: restOfString},
		// ;Password=x y;
		{Match: expr(`^=(\w[^ ;="'\r\n]*(?: [^ ;="'\r\n]+)+)(?:;\w|["'])`), Before: expr(`\w=[^;="'\n]+;\w+$`), Rest: restOfString},
		// A URL within a URL
		{Match: expr(`^%3[Dd]((?:[\w.~-]|%25)+)`), Rest: restOfWord},
		// DB_PASSWORD=x, --password=x, ?password=x&y, ;Password=x;
		{
			Match:     expr(`^=` + bare),
			NotBefore: expr(`(?:\(|, |\{ ?|  |\t\t)[\w.]+$`),
			Unless:    patterns{values.expression, expr(`^[(\[{>~]`)},
			Rest:      restOfWord,
		},
		// An indented line may be an argument of a call, which ends with a comma.
		{
			Match:     expr(`^=` + lineValue),
			NotBefore: expr(`(?:\(|, |\{ ?)` + anyName),
			Unless:    patterns{values.expression, values.variable, expr(`^[(\[{>~]|^[\w.]+\)+$`)},
			Rest:      restOfWord,
		},
		// An indented variable with more after it
		{
			Match:  expr(`^=` + bare),
			Before: expr(`(?:  |\t\t)[A-Z][A-Z0-9_]*$`),
			Unless: values.code,
			Needs:  values.unwordlike,
			Rest:   restOfWord,
		},
		// PGPASSWORD=x psql, wherever the command starts
		{
			Match:  expr(`^=([^ \t\r\n"'\x60=,()]+) [\w./]`),
			Before: expr(upperName),
			Unless: patterns{values.expression, values.sureVariable, expr(`^[\[{>~]`)},
			Rest:   restOfWord,
		},
		// ${DB_PASSWORD:-x}
		{Match: expr(`^:[-=]([^}\r\n"']*)\}`), Before: expr(`\$\{\w+$`), Rest: restOfWord},
	}
}

// settingLines are the lines of YAML, INI and properties files.
func settingLines(values valueTests) []syntax {
	return []syntax{
		// POSTGRES_PASSWORD: x and password: x, alone on a line
		{
			Match:     expr(`^: +` + lineValue),
			Before:    expr(upperName),
			NotBefore: testResult,
			Unless:    patterns{values.expression, values.typeName, yamlStructure},
			Rest:      restOfWord,
		},
		{
			Match:     expr(`^:[ \t]+` + lineValue),
			Before:    expr(lineStart + `[ \t]*(?:[-#] )?` + anyName),
			NotBefore: testResult,
			Unless:    patterns{values.expression, values.typeName, values.sureVariable, yamlStructure},
			Rest:      restOfWord,
		},
		// password: |, with the value on the next line
		{Match: expr(`^: [|>][-+]?` + nextLine + lineValue), Rest: restOfWord},
		// db_password = x, at the margin, where code seldom is
		{
			Match:  expr(`^[ \t]*[:?]?=[ \t]*` + lineValue),
			Before: expr(lineStart + `(?: |[#;] ?|export )?` + anyName),
			Unless: patterns{values.expression, values.typeName, values.sureVariable, expr(`^[(\[{]|^[a-z]\w*(?:\.[A-Za-z_]+$|\.\w+\.\w+$)`)},
			Rest:   restOfWord,
		},
		// The same when indented, under a heading such as [client]
		{
			Match:  expr(`^ *= *` + lineValue),
			Before: expr(lineStart + `\[[\w "/:.-]+\]\r?\n(?:[^\n(){}]*\n)*[^\n]*$`),
			Unless: patterns{values.expression, values.variable},
			Rest:   restOfWord,
		},
	}
}

// inlineValues are values without quotes among other text.
func inlineValues(values valueTests) []syntax {
	return []syntax{
		// User{password=x}, as Java prints it
		{
			Match:  expr(`^=([^ \t\r\n"',(){}]{4,})(?:\}|, [^\r\n(){}]*\})`),
			Before: expr(`\w\{[^\n(){}]*$`),
			Unless: values.code,
			Rest:   restOfWord,
		},
		// map[password:x] and {Password:x}, as Go prints them
		{
			Match:  expr(`^:([^ \t\r\n"',:(){}\]]{4,})[ \]}]`),
			Before: expr(`(?:map\[|\{[A-Z]\w*:[^ ])[^\n]*$|\{[A-Z]\w*$`),
			Unless: values.code,
			Rest:   restOfWord,
		},
		// env: { DB_PASSWORD: x }
		{Match: expr(`^: ([a-z]{4,})(?:,| \})`), Before: expr(`(?:env|environment): \{[^\n]*$`), Unless: values.code, Rest: restOfWord},
		// curl -H 'X-Api-Key: x'
		{Match: expr(`^: ?([^ \t\r\n"'\\]+)\\?["']`), Before: expr(`(?:-H|--header)[ =]?\\?["']` + anyName), Rest: restOfWord},
		// Any name and value without quotes, where a word may be a variable or prose
		{
			Match:     expr(closing + `\**[ \t]*(?::?=|:|=>)\**[ \t]*([^ \t\r\n"'\x60=:][^ \t\r\n"'\x60]*?)(?:[;,)}\].]{0,6}(?:[ \t\r\n"'\x60]|\\{1,8}[nr"]|$)|[;&,]\w+[=:]|</)`),
			NotBefore: testResult,
			Needs:     values.unwordlike,
			Unless:    values.code,
			Rest:      restOfWord,
		},
		// "password": 1234
		{Match: expr(`^":[ \t]*(\d{4,})[ \t\r\n,}]`), Before: expr(`(?i)pass(?:word|code)$`), Rest: restOfWord},
	}
}

// spacedValues have only a space between them and their names.
func spacedValues(values valueTests) []syntax {
	return []syntax{
		// --password x, "--password", "x"
		{
			Match:     expr(`^(?: +` + argument + `|["'], ?` + quoted + `)`),
			Before:    expr(`(?:^|[ \t\n"'\[])--?[a-z][\w.-]*$`),
			NotBefore: expr(`(?:^|\n)-[a-z][\w.-]*$|-no-[\w-]+$`),
			Unless:    patterns{values.englishWord, values.typeName, expr(`^--?[a-z]|^[A-Z]+$`)},
			Rest:      restOfWord,
		},
		// ENV DB_PASSWORD x, and the same in .netrc and in a proxy's settings
		{
			Match:  expr(`^[ \t]+` + argument),
			Before: expr(`(?:(?:ENV|setenv|setx|SetEnv|set -g?x|configure set|config set) [^ \n]+|login [^ \n]+[ \t\r\n]+password|(?:set_header|add_header|Header set) [\w-]+)$`),
			Unless: patterns{values.englishWord},
			Rest:   restOfWord,
		},
		// requirepass x, alone on a line
		{
			Match:  expr(`^[ \t]+` + lineValue),
			Before: expr(lineStart + `[ \t]*(?:[a-z]+(?:_[a-z]+)+|[a-z]+(?:pw|pass|auth))$`),
			Unless: append(patterns{values.englishWord, expr(`^[A-Z][A-Za-z]*$|^[-=:]`)}, values.code...),
			Rest:   restOfWord,
		},
		// #define PASSWORD "x", and the same in SQL, Gradle and Lisp
		{
			Match:  expr(`^[ \t]+(?:FOR [^ \r\n]+ = )?(?:"([^"\r\n]*)"|'([^'\r\n]*)'|\x60([^ \x60\r\n:]*)\x60)`),
			Before: expr(`(?:#define \w+| PASSWORD|(?:with|encrypted|login) password|(?:[ {]:|\((?:setq|def|defvar) )[\w-]+|` + lineStart + `[ \t]*\w+)$`),
			Unless: patterns{expr(`^[\w.-]+(?:/[\w.-]+)+$`)},
			Rest:   restOfString,
		},
		// A row of a table
		{
			Match:  expr(`^[*\x60]* +[|│] +\x60?([^ \t\r\n|\x60]+)\x60? +[|│]`),
			Needs:  append(patterns{expr(`[A-Za-z]`)}, values.unwordlike...),
			Unless: values.code,
			Rest:   restOfWord,
		},
	}
}

// sentences give a secret in prose, where it has to look like one.
func sentences(values valueTests) []syntax {
	return []syntax{
		// The password for root is: x
		{
			Match:     expr(`^(?: [\w@.'-]+){1,6}: +([^ \t\r\n]{8,})[ \t]*(?:` + lineBreak + `|$)`),
			NotBefore: testResult,
			Needs:     patterns{expr(`\d`), expr(`[A-Z]`), expr(`[a-z]`), expr(`\d[A-Za-z]|[!#%&*+]`)},
			Unless:    append(patterns{expr(`^SHA256:|^\d{4}-\d\d-|^[0-9A-F:]+$`)}, values.code...),
			Rest:      restOfWord,
		},
		// The token is x
		{
			Match:     expr(`^(?: is:?| was| to)?[ \t]+["'\x60]?([A-Za-z0-9][\w!@#$%^&*+/~-]{6,}(?:\.[\w-]{6,})*={0,2})[.,;]?(?:[ \t\r\n"'\x60]|$)`),
			Needs:     patterns{values.scrambledHard, expr(`\d`), expr(`[g-zG-Z]|[^\n]{32}`)},
			NotBefore: expr(`[.-]$`),
			Unless:    patterns{values.variable},
			Rest:      restOfWord,
		},
		// The password is x
		{
			Match:  expr(`^(?: is:?| was)?[ \t]+["'\x60]?([A-Za-z][\w!@#$%^&*+-]{5,})[.,;]?(?:[ \t\r\n"'\x60]|$)`),
			Before: expr(`(?i)pass(?:word|phrase)$`),
			Needs:  patterns{expr(`\d`)},
			Unless: values.code,
			Rest:   restOfWord,
		},
	}
}

// callArguments are values that are passed to a function.
func callArguments(values valueTests) []syntax {
	return []syntax{
		// getenv("DB_PASSWORD", "x")
		{Match: expr(`^["'],[ \t]*` + quoted + `["'] ?\)`), Before: expr(`\( ?["'][A-Z][A-Z0-9_]*$`), Rest: restOfString},
		// put("password", "x")
		{
			Match:  expr(`^["'],[ \t]*(?:default=)?(?:"\\"([^"\\]*)|` + quoted + `)`),
			Before: expr(`(?:[(\[{] ?|"String", )["']#?` + anyName),
			Needs:  values.unwordlike,
			Rest:   restOfString,
		},
		// builder.password("x")
		{Match: expr(`^\(["']([^"' \r\n]+)["']\)`), Before: expr(`\.(?:password|setPassword|withPassword)$`), Rest: restOfWord},
		// setToken("x")
		{
			Match:     expr(`^\(` + quoted),
			Needs:     values.unwordlike,
			NotBefore: expr(`(?i)(?:\b|_)(?:get|has|is|delete|remove|read|load|fetch|find|lookup)\w*$`),
			Rest:      restOfString,
		},
	}
}

// markupFields are values in elements, attributes and fields of their own.
func markupFields(values valueTests) []syntax {
	return []syntax{
		// <password>x</password>, <property name="password">x</property>
		{
			Match:     expr(`^"?(?: [\w:]+="[^"\r\n]*")*>(?:` + nextLine + `)?(?:<!\[CDATA\[([^\r\n]*?)\]\]>|([^<\r\n]*?)(?:(?:` + nextLine + `)?</|$))`),
			Before:    expr(`<(?:\w+:|[\w:-]+ (?:name|key)=")?` + anyName),
			NotBefore: expr(`<key$`),
			Unless:    patterns{expr(`^[({=]`)},
			Rest:      restOfWord,
		},
		// A name and a value in fields of their own, in XML, JSON, YAML or HCL
		{
			Match:  expr(`^(?:\\?["'],?|</\w+>)?(?:` + nextLine + `| *)(?:<(?:value|string)>([^<\r\n]*)|\\?["']?(?:Parameter|android:)?[Vv]alue\\?["']? *[:=] *` + argument + `)`),
			Before: expr(`(?i)(?:name|key)\\?["']? *[:=>] *\\?["']?[\w.:/-]+$`),
			Unless: patterns{values.expression, expr(`^[{|>]`)},
			Rest:   restOfString,
		},
		// --name db/password --value x
		{Match: expr(`^["']? --value[ =]` + argument), Rest: restOfString},
		// variable "db_password" { default = "x" }
		{Match: expr(`^" \{[^{}]*?\bdefault *= *` + quoted), Before: expr(`variable "` + anyName), Rest: restOfString},
	}
}
