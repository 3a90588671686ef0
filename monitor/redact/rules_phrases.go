package redact

import "strings"

func phrases(values valueTests) []phrase {
	// options passes over the arguments of one command, which may go on after a backslash.
	const options = `(?:[^\n|;&\\]|\\\r?\n?)*?[ \t]`
	word, text := expr(restOfWord), expr(restOfString)
	notArgument := patterns{values.englishWord, expr(`^[-<>|&(\[\\#]`)}
	withinWord := expr(`\w$`)
	command := func(programs, match string) phrase {
		return phrase{strings.Fields(programs), syntax{Match: expr(match), NotBefore: withinWord, Unless: notArgument, Rest: word}}
	}
	at := func(hints string, s syntax) phrase { return phrase{strings.Split(hints, "|"), s} }
	standsForPassword := expr(`(?i)^(?:pass(?:word|wd)?|pwd|token|secret)$`)
	return []phrase{
		// A password before the host of a URL may hold a slash or an at sign. A port is no password.
		at("://", syntax{
			Match:  expr(`^://[^ \t\r\n/:"'<>\[]*:([^ \t\r\n"/]*|[^ \t\r\n"@]*)@[\w\[$\{<]`),
			Unless: patterns{expr(`^\d{1,5}[/?#]|^\$\{|^\{|^//`), standsForPassword}, Rest: word,
		}),
		at("://", syntax{Match: expr(`^://([\w-]{20,})(?::|:x-oauth-basic)?@`), Needs: values.unwordlike, Rest: word}),
		// The same without a scheme, for Go's MySQL driver, and for Oracle
		at(":", syntax{Match: expr(`^:([^ \t\r\n"':]+)@(?:tcp|unix)\(`), Unless: patterns{standsForPassword}, Rest: word}),
		at("jdbc:oracle:", syntax{Match: expr(`^jdbc:oracle:\w+:\w+/([^ \t\r\n"'@]+)@`), Unless: patterns{standsForPassword}, Rest: word}),
		// A signed URL, and the key of an Azure function
		at("sig=|signature=|code=", syntax{Match: expr(`^\w+=([\w%+/=.~-]{20,})`), Before: expr(`[?&;][\w-]*$`), Needs: values.unwordlike, Rest: word}),
		// A line of .pgpass
		at(":5432:|:5433:|:6432:|:*:", syntax{Match: expr(`^:[\d*]+:[\w*-]+:[\w*.@-]+:([^ \t\r\n]+)`), Before: expr(`[\w*]$`), Unless: patterns{standsForPassword, expr(`^\*`)}, Rest: word}),

		// HTTP headers
		at("authorization", syntax{
			Match:  expr(`(?i)^authorization\\?["']?\]?[ \t]*(?:[:=,]|=>)?[ \t]*\\?["'\x60]?(?:bearer|basic|token|bot|api-?key|key|ssws|oauth|negotiate|ntlm|splunk) +(?:token=)?([\w+/=.~:|%-]+)`),
			Unless: patterns{values.englishWord, standsForPassword, expr(`^[A-Z_]+$|^(?:credentials|scheme)`)}, Rest: word,
		}),
		at("bearer ", syntax{Match: expr(`^\w+ ([\w+/=.~|%-]{16,})`), Needs: values.unwordlike, Rest: word}),
		at("set-cookie", syntax{Match: expr(`^[\w-]+\\?["']?[:,] *\[?\\?["']?[\w.-]+=([^ \t\r\n;"'\\]+)`), Rest: word}),
		at("cookie", syntax{Match: expr(`^\w+(?:\\?["']?[:,] *\\?["']?| ["']?)([\w.-]+=[^ \t\r\n;"'\\]+(?:; ?[^ \t\r\n;"'\\]*)*)`), NotBefore: expr(`(?i)set-$`), Unless: patterns{expr(`=[$%{<]`)}, Rest: text}),
		at("_session=|.sid=", syntax{Match: expr(`^[\w.]+=([\w%+/=.-]{20,})`), Needs: values.unwordlike, Rest: word}),

		// Commands that take a password after a short flag, or by its position
		command("curl", `^curl\b`+options+`(?:-[A-Za-z]{0,4}[uU] ?|--(?:proxy-)?user[ =])(?:"[^":\r\n]*:([^"\r\n]+)|'[^':\r\n]*:([^'\r\n]+)|[^ \t\r\n:]*:`+argument+`)`),
		command("curl", `^curl\b`+options+`(?:-b|--cookie) +["']?([\w.-]+=[^"' \r\n]+(?: [\w.-]+=[^"' \r\n]+)*)`),
		command("mysql mariadb 7z", `^[\w-]+`+options+`-p(?:`+quoted+`|([^ \t\r\n"'\x60;]+))`),
		command("redis-cli valkey-cli", `^[\w-]+`+options+`(?:-a|AUTH|auth) +`+argument),
		command("docker podman buildah skopeo helm oras nerdctl az oc cf", `^\w+ (?:registry |acr )?login`+options+`-p[ =]*`+argument),
		command("mongo", `^mongo(?:sh|dump|restore|export|import)?(?: `+options+`| )-p +`+argument),
		command("sshpass", `^sshpass +-p *`+argument),
		command("sqlcmd bcp mosquitto_ ipmitool unzip zip", `^\w+`+options+`-P *`+argument),
		command("ldap", `^ldap(?:search|add|modify|delete|whoami|passwd)`+options+`-w +`+argument),
		command("htpasswd", `^htpasswd +-[a-zA-Z]*b[a-zA-Z]* +(?:[^ \r\n]*[./][^ \r\n]* +)?[\w@-]+ +`+argument),
		command("smbclient rpcclient", `^\w+`+options+`-U *["']?[^ \r\n%]+%([^ \t\r\n"']+)`),
		at("pass:", syntax{Match: expr(`^pass:([^ \t\r\n"']+)`), Before: expr(`-pass(?:in|out|word)? ["']?$`), Rest: word}),
		at("identified ", syntax{Match: expr(`(?i)^identified (?:with \w+ )?by ` + quoted), Unless: patterns{standsForPassword, expr(`^\w+ \w+ `)}, Before: expr(`(?i)(?:user|grant)[^\n]*$`), Rest: text}),
		at("auth=(|basicauth(", syntax{Match: expr(`^[\w=]+\((?:"[^"\r\n]*"|'[^'\r\n]*'), ?` + quoted), Unless: patterns{standsForPassword}, Rest: text}),

		// The private numbers of a JSON Web Key
		at(`"d"|"p"|"q"|"k"|"dp"|"dq"|"qi"`, syntax{Match: expr(`^"\w+": ?"([\w-]{40,})`), Needs: patterns{values.scrambledHard, expr(`[G-Z]`)}, Rest: word}),
		// The first line of a private key, when it was cut short
		at("private key-----", syntax{Match: expr(`^PRIVATE KEY-----` + keyGap + `([A-Za-z0-9/][A-Za-z0-9+/=]{7,})`), Before: expr(`BEGIN [A-Z ]*$`), Needs: patterns{expr(`[A-Z]{2}|\d`)}, Rest: word}),
	}
}

func sections() []section {
	// The values of a Kubernetes Secret. Those of a ConfigMap in the same text are seldom base64.
	const prefix = `(?: {0,8}\d{1,7}[\t→])?[-+]? {2,12}`
	return []section{{
		Hint:     "Secret",
		Document: expr(`\bkind"?: {1,4}["']?Secret\b`),
		Match:    expr(`\bdata"?:(?: \{)?\r?((?:\n` + prefix + `"?[\w.-]{1,80}"?: ["']?[A-Za-z0-9+/=]*["']?,?\r?)+)`),
		Value:    expr(`: ["']?((?:[a-z0-9+/]{0,3}[A-Z])[A-Za-z0-9+/=]{3,})`),
	}}
}
