package redact

// scrambled matches text that a machine made up: digits strewn among letters, cases that change
// too often for words, letters that nobody can pronounce, hexadecimal, or a UUID.
const scrambled = `\d[A-Za-z]{1,12}\d{1,12}[A-Za-z]{1,12}\d|[a-z][A-Z]{1,4}[a-z]{1,2}[A-Z]{1,4}[a-z]{1,2}[A-Z]|[A-Z]\d[a-z]|[a-z]\d[a-z]{1,3}[A-Z]{2}|` +
	`[b-df-hj-np-tv-xz]{7}|[B-DF-HJ-NP-TV-XZ]{8}|[0-9a-fA-F]{16}|[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-|\d[A-Za-z0-9]{20}|[A-Za-z]\d{6}`

// irregular is weaker evidence of the same: two groups of digits in one word, or capitals in odd places.
// Words such as In, Of and By in a name are not odd.
const irregular = `\d[A-Za-z]{1,12}\d|[a-z][A-Z][a-cg-mqu-xz]?[A-Z]|[a-z][CEFHJ-LP-SV-Z][a-z][A-Z]|[A-Z]{2}[a-z]{1,2}[A-Z0-9]|[a-z][A-Z]{1,3}\d|` + scrambled

// secretWord is a word that names a secret.
const secretWord = `(?:pass(?:word|wd|phrase)?|pwd?|secret|tok(?:en)?|key|cred(?:ential)?s?|auth)`

// valueTests are what the rules share to tell a literal from a word or from code.
type valueTests struct {
	// These three ask ever more firmly that a machine made the text up.
	irregular, scrambled, scrambledHard *pattern
	// unwordlike and random are the two levels that a doubtful name or syntax needs of a value.
	unwordlike, random patterns
	// These are code even on a line that may be a setting.
	expression, sureVariable, typeName *pattern
	// These are code only where code is likely. The list has all such tests.
	variable *pattern
	code     patterns
	// englishWord is what follows a flag in prose, and command is what stands in a shell's backquotes.
	englishWord, command *pattern
}

func newValueTests() valueTests {
	isIrregular := expr(irregular)
	values := valueTests{
		irregular:     isIrregular,
		scrambled:     expr(scrambled),
		scrambledHard: expr(`\d[A-Za-z]{1,12}\d{1,12}[A-Za-z]{1,12}\d|(?:[a-z0-9][A-Z]{1,4}[a-z0-9]?){4}|[b-df-hj-np-tv-xz]{7}`),
		unwordlike: patterns{
			expr(`^[^ \t]{6,}$`),
			expr(`[A-Za-z][_.-]?\d|\d[_.-]?[A-Za-z]|\d{6}|[A-Za-z0-9][!@#$%^&*]|[A-Za-z]=$|[a-z]{24}|[A-Za-z]\+[A-Za-z]|` + irregular),
		},
		random: patterns{expr(`^(?:base64:)?[\w+/=.~:|%-]{16,}$`), isIrregular},

		expression: expr(`^(?:[a-z_]{2}[A-Za-z_]*(?:\d\d)?|[A-Z][a-z]{2}[A-Za-z]*|ENV)(?:(?:\??\.|::|->)\w+)*[(\[<](?:[\w.$()\[\]<>,:|]*$|["'])|` +
			`^(?:self|this|cls|os|process|import|env|ENV|settings|config|conf|cfg|opts|options|args|params|props|var|local|data|module|secrets|inputs|req|request|ctx)(?:\??\.[A-Za-z_][\w-]*)+!?$|` +
			`^[A-Za-z_][\w.]*\.[A-Za-z_]*(?:[Pp]ass(?:word)?|PASS(?:WORD)?|[Ss]ecret|SECRET|[Tt]oken|TOKEN|[Kk]ey|KEY)$|^!(?:Ref|Sub|GetAtt|vault|secret|ENV|!\w+)$`),
		sureVariable: expr(`^(?:pwd?|password|token|key)$|` +
			`^(?:hashed|new|old|current|plain|raw|user|input|form|stored|encrypted|confirm|generated|temp|db|api|access|refresh|auth|session|csrf|id|client)(?:[A-Z][a-z]+)+$`),
		variable: expr(`^(?:[a-z]+_)?` + secretWord + `(?:_[a-z]+){0,2}_?\d?$|^_*[a-z]+(?:(?:\d{1,3})?(?:[A-Z][a-z]{2,}|[A-Z]{2,4}[a-z]{2,}|ID))+$|` +
			`^[A-Z]{2,4}[a-z]{2,}(?:[A-Z]{1,2}[a-z]+\d?)*[A-Z]*$`),
		typeName: expr(`^(?:[iuf](?:8|16|32|64|128|size)|[Uu]?[Ii]nt(?:8|16|32|64|ptr|eger)?|[Ff]loat(?:32|64)?|[Bb]ool(?:ean)?|[Bb]ytes?|[Cc]har|[Nn]umber|` +
			`[Aa]ny|unknown|never|void|[Oo]bject|dict|list|[Tt]ext|TEXT|Buffer|Uint8Array|Secret|Token|[Ff]unction|func|lambda|await|new|[TKV]|[a-z_0-9]+_s?t|` +
			`[A-Z][A-Za-z]{0,8}\d{0,3}[A-Za-z]{0,40}(?:Str|String|Key|Token|Types?|Bytes|Field|Value|Options|Config|Ref|Props|Schema|Input|Data))[?!]?$`),
		command: expr(`^(?:cat|echo|openssl|gh|aws|gcloud|az|op|pass|vault|kubectl|curl|security|pwgen|head) `),
		englishWord: expr(`(?i)^(?:an?|the|and|or|but|if|is|was|are|be|to|of|in|on|at|as|by|for|from|with|without|when|which|that|this|it|not|instead|` +
			`will|would|can|cannot|may|must|should|has|have|does|takes?|sets?|needs?|requires?|overrides?|works|only|also|then|too|so|here|via|` +
			`flags?|options?|arg(?:ument)?s?|param(?:eter)?s?|switch|values?|headers?|given|provided|specified|use[sd]?|auth(?:entication)?)[.:,?]?$`),
	}
	looseExpression := expr(`^[-+&*!^(\[{@:]*[A-Za-z_$][\w$]*(?:[(\[{<]|::|->|\?\.|[-+*/]\d*$)|^[&*!]*[A-Za-z_$][\w$]{0,30}(?:\.[A-Za-z_$(][\w$]{0,30})+(?:$|[^\w$.])|` +
		`^[(\[{&*<\\/]|^-?(?:0[xX][0-9a-fA-F]{1,16}|[\d_.]+[a-zA-Z]{0,3})$`)
	values.code = patterns{looseExpression, values.variable, values.typeName}
	return values
}

func generatedPassword() noise {
	return noise{
		Needs:           patterns{expr(`^[!#-&(-\[\]-_a-~]{12,}$`), expr(`[a-z]`), expr(`[A-Z]`), expr(`[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]|[#@^~]|[!%&|?;*][A-Za-z]`)},
		Word:            expr(`([A-Z]?(?:[a-z]{0,4}[aeiouy][a-z]{2,}|[a-z]{1,4}[aeiouy][a-z]+|[a-z]{2,4}[aeiouy])|[A-Z][a-z]{2}\b|[A-Z]{4,})`),
		MostWordPercent: 45,
	}
}

// harmless lists the values that are no secrets, whatever names them.
func harmless() patterns {
	return patterns{
		// Nothing but punctuation, or the code between two strings, as in "password=" + value + "&".
		expr(`^[ -/:-@\[-\x60{-~•●…]*$|^[ \t,)\];]|^\+[\w.()\[\] ]{1,24}\+$|^\+[a-z][A-Za-z.]*[,)]|^\+[a-z]+\.[A-Za-z]+$|^:[a-z_]+$|^\.\$|^(?:\\[nrt0])+$`),

		// A reference that a shell, a template or a format fills in.
		expr(`^\\?\$+(?:[({]|[A-Z_][A-Z0-9_]*(?:$|[^\w$])|[a-z_][A-Za-z_]*\d?(?:$|[-:.\[/])|\d$)|[$#]\{[A-Za-z_][\w.:\[\]() -]*\}|\{\{[ .$-]*[A-Za-z_]|^<[%?]|^\{%|^\{[\w.\[\]()'"!:]*\}?$|` +
			`^%\w+%$|^%[({]|^[A-Za-z _:=-]*%[-+#.\d]*[sdvqxw](?:$|[ \\,;:&)])|^@\w+@$|^__[A-Z_]+__$|^\\[1-9]$|^[A-Z][A-Z0-9]{1,11}(?:_[A-Z]+\d{0,3})+$|^[Xx](?:-[A-Za-z]+){2,}$`),

		// The place where a secret is kept: a file, a URL or a vault.
		expr(`^(?:~|\.\.?)/|^/(?:[a-z_.-]{3,}|Users|Library)(?:/[\w.@ -]*)*$|^[A-Z]:\\|^[a-z][a-z0-9+]*://|^(?:arn:aws|vault:|env:|file:|secretref:|projects/)|` +
			`^[\w./-]+\.(?:pem|key|crt|json|ya?ml|toml|txt|env|p12|jks|md|go|[jt]sx?|py|html)(?::\d+)*$`),

		// A placeholder.
		expr(`(?i)^<[\w .:|/-]*>?$|^[\w-]*<[\w -]+>$|^\[[\w .:-]*\]?$|\[masked|^your|[_ .-]your[_ .-]|[_ -]here$|^x{3,}$|x{6}|[_-]x{3,}$|\.\.\.$|…|\*{3}|•{3}|` +
			`^(?:change|replace)[_ -]?(?:me|this|with)[a-z_ -]*$|^(?:redacted|placeholder|todo|tbd|hidden|masked|foo|bar)$|` +
			`^(?:[a-z]+[_-])?(?:test|fake|dummy|mock|example|sample|some|invalid)(?:[_ -]?(?:api|access|auth|value|` + secretWord + `))*$`),

		// A keyword, a setting, or the name of an algorithm.
		expr(`(?i)^(?:null|nil|none|undefined|true|false|yes|no|on|off|[01]|-1|n/a|str|string|function|object|empty|unset|not|set|required|optional|enabled|disabled|default|auto|` +
			`inherit|include|omit|same-origin|read|write|always|bearer|basic|ok|error|missing|invalid|expired|` +
			`(?:sha|md|aes|rsa|hs|rs|es|base|utf|argon|pbkdf|oauth|ed|x|ipv|scram-sha|hmac-sha)-?\d{1,5}(?:id|-[a-z]{3})?)[.:?]?$`),

		// A version or a range of them, as a package called "…-secret" has.
		expr(`^(?:[~^v]|[<>]?=|workspace:)?\d{1,3}\.\d{1,3}\.[\dx]{1,4}(?:[-+][\w.-]+)?$`),

		// The name of a setting or a field.
		expr(`(?i)^(?:(?:aws|api|access|secret|o?auth|client|refresh|session|private|id|csrf)[_.-]?){1,4}(?:key|token)$|^(?:new|old|current|confirm|client)[_.-]?(?:password|secret)$`),
		expr(`^[a-z]+(?:\.[a-z]+\d?){1,4}\.[a-z][A-Za-z]+$`),

		// A regular expression, a rule of a grammar, or a colour.
		expr(`\[\^?[^\[\]]{0,20}(?:a-z|A-Z|0-9|a-f)[^\[\]]{0,20}\]|^\^?\(\?[:iP]|^[\[^(]*\\[dwsW](?:[*+{\]]|\\[dws])|^1\*(?:<|[a-z]+$)|^#[0-9a-fA-F]{6}$`),

		// A time, an object identifier, a number with an exponent, or a constant of cgo.
		expr(`^\d{4}-\d\d-\d\d(?:$|T\d\d:)|^\d(?:\.\d+){4}|^-?[\d.]{1,4}[eE][-+]?\d{1,10}$|^C\.[A-Z]\w+$`),

		// A label or a message.
		expr(`^[A-Z][a-z']*(?: [^ ]+)*? (?:the|an?|is|are|to|of|for|your|must|not|or|and|with|[Pp]asswords?|[Tt]okens?|[Kk]eys?|[Ss]ecrets?)(?:$|[ .:?!,])|` +
			`^(?:Password|Token|Secret|API [Kk]ey)(?:$|[ :])|(?:^| )(?:must|should|cannot|required|invalid|missing|expired|incorrect|failed)(?: |\.?$)| token |^[^ ]+ [^\n]*[:?] ?$|` +
			`^(?:Passwort|Kennwort|Mot de passe|Contraseña|Senha|Wachtwoord|Hasło|Lösenord|Пароль|密码|密碼|パスワード|비밀번호)$`),
	}
}
