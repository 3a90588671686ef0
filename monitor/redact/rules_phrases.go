package redact

import "strings"

func phrases(values valueTests) []phrase {
	// options passes over the arguments of one command, which may go on after a backslash.
	const options = `(?:[^\r\n|;&]|\\\r?\n)*?[ \t]`
	withinWord := expr(`\w$`)
	command := func(programs, match string) phrase {
		return phrase{strings.Fields(programs), syntax{Match: expr(match), NotBefore: withinWord, Unless: patterns{values.englishWord}, Rest: restOfWord}}
	}
	at := func(hints string, s syntax) phrase { return phrase{strings.Split(hints, "|"), s} }
	standsForPassword := expr(`(?i)^(?:pass(?:word|wd)?|pwd|token|secret)$`)
	return []phrase{
		// A password before the host of a URL may hold a slash or an at sign. A port is no password.
		at("://", syntax{
			Match:  expr(`^://[^ \t\r\n/:"'<>\[]*:([^ \t\r\n"/]*|[^ \t\r\n"@]*)@[\w\[$\{<]`),
			Unless: patterns{expr(`^\d{1,5}[/?#]|^\$\{|^\{|^//`), standsForPassword},
			Rest:   restOfWord,
		}),
		at("://", syntax{Match: expr(`^://([\w-]{20,})(?::|:x-oauth-basic)?@`), Needs: values.unwordlike, Rest: restOfWord}),
		// The same without a scheme, for Go's MySQL driver, and for Oracle
		at(":", syntax{Match: expr(`^:([^ \t\r\n"':]+)@(?:tcp|unix)\(`), Unless: patterns{standsForPassword}, Rest: restOfWord}),
		at("jdbc:oracle:", syntax{
			Match:  expr(`^jdbc:oracle:\w+:\w+/([^ \t\r\n"'@]+)@`),
			Unless: patterns{standsForPassword},
			Rest:   restOfWord,
		}),
		// A signed URL, and the key of an Azure function
		at("sig=|signature=|code=", syntax{
			Match:  expr(`^\w+=([\w%+/=.~-]{20,})`),
			Before: expr(`[?&;][\w-]*$`),
			Needs:  values.unwordlike,
			Rest:   restOfWord,
		}),
		// A line of .pgpass
		at(":5432:|:5433:|:6432:|:*:", syntax{
			Match:  expr(`^:[\d*]+:[\w*-]+:[\w*.@-]+:([^ \t\r\n]+)`),
			Before: expr(`[\w*]$`),
			Unless: patterns{standsForPassword, expr(`^\*`)},
			Rest:   restOfWord,
		}),

		// HTTP headers
		at("authorization", syntax{
			Match:  expr(`(?i)^authorization\\?["']?\]?[ \t]*(?:(?:[:=,]|=>)[ \t]*\\?["'\x60]?|["'])(?:bearer|basic|token|bot|api-?key|key|ssws|oauth|negotiate|ntlm|splunk) +(?:token=)?([\w+/=.~:|%-]+)`),
			Unless: patterns{values.englishWord, standsForPassword, expr(`^[A-Z_]+$|^(?:credentials|scheme)`)},
			Rest:   restOfWord,
		}),
		at("bearer ", syntax{Match: expr(`^\w+ ([\w+/=.~|%-]{16,})`), Needs: values.unwordlike, Rest: restOfWord}),
		at("set-cookie", syntax{Match: expr(`^[\w-]+\\?["']?[:,] *\[?\\?["']?[\w.-]+=([^ \t\r\n;"'\\]+)`), Rest: restOfWord}),
		at("cookie", syntax{
			Match:     expr(`^\w+(?:\\?["']?: *\\?["']?|["'], *["'])([\w.-]+=[^ \t\r\n;"'\\]+(?:; ?[^ \t\r\n;"'\\]*)*)`),
			NotBefore: expr(`(?i)set-$`),
			Unless:    patterns{expr(`=[$%{<]`)},
			Rest:      restOfString,
		}),
		at("_session=|.sid=", syntax{Match: expr(`^[\w.]+=([\w%+/=.-]{20,})`), Needs: values.unwordlike, Rest: restOfWord}),

		// Commands that take a password after a short flag, or by its position
		command("curl", `^curl\b`+options+`(?:-[A-Za-z]{0,4}[uU] *|--(?:proxy-)?user[ =]+)(?:"[^":\r\n]*:([^"\r\n]+)|'[^':\r\n]*:([^'\r\n]+)|[^ \t\r\n:]*:`+argument+`)`),
		command("curl", `^curl\b`+options+`(?:-u|--user) +["']?([^ \t\r\n"':]{8,}):["' \r\n]`),
		command("curl", `^curl\b`+options+`(?:-b|--cookie) +["']?([\w.-]+=[^"' \r\n]+(?: [\w.-]+=[^"' \r\n]+)*)`),
		command("mysql mariadb 7z", `^\w+\b`+options+`-p(?:`+quoted+`|([^ \t\r\n"'\x60;]+))`),
		command("redis-cli valkey-cli", `^\w+-cli`+options+`(?:-a|AUTH|auth) +`+argument),
		command("docker podman buildah skopeo helm oras nerdctl az oc cf", `^\w+ (?:registry |acr )?login`+options+`-p[ =]*`+argument),
		command("mongo", `^mongo(?:sh|dump|restore|export|import)?(?: `+options+`| )-p +`+argument),
		command("sshpass", `^sshpass +-p *`+argument),
		command("sqlcmd bcp mosquitto_ ipmitool unzip zip", `^\w+\b`+options+`-P *`+argument), //nolint:misspell // The broker is spelt so.
		command("ldap", `^ldap(?:search|add|modify|delete|whoami|passwd)`+options+`-w +`+argument),
		command("htpasswd", `^htpasswd +-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} +(?:[^ \r\n./]*[./][^ \r\n]* +)?[\w@-]+ +`+argument),
		command("smbclient rpcclient", `^\w+\b`+options+`-U *["']?[^ \r\n%]+%([^ \t\r\n"']+)`),
		command("ssh-keygen", `^ssh-keygen`+options+`-[NP] +`+argument),
		command("gh", `^gh secret set`+options+`(?:-b|--body)[ =]`+argument),
		command("vault cargo", `^\w+ (?:login|operator unseal) +([\w+/=.-]{16,})`),
		command("rabbitmqctl", `^rabbitmqctl (?:add_user|change_password) [^ \r\n]+ `+argument),
		command("net", `^net user [^ \r\n/]+ "?([^ \r\n"/*]+)"? /(?:add|ADD)`),
		command("convertto-securestring", `^[\w-]+ (?:-AsPlainText |-Force |-String )*`+quoted),
		command("echo printf", `^\w+ (?:-n )?["']?([^ \r\n"'|]+)["']? ?\| ?(?:sudo -S|[^\r\n|]*(?:--password-stdin|--with-token|passwd --stdin|secret (?:set|put|create) ))`),
		command("echo", `^echo ["']?[\w-]+:([^\r\n"'|]+?)["']? ?\| ?(?:sudo )?chpasswd`),
		// Any other command that takes -u and then -p, except MySQL's, where a database comes next
		at("-u ", syntax{
			Match:     expr(`^-u [^ \r\n]+ -p +` + argument),
			NotBefore: expr(`(?:mysql|mariadb)[^\n]*$`),
			Needs:     values.unwordlike,
			Unless:    patterns{expr(`^[\d.:,]+(?:/[a-z]+)?$`)},
			Rest:      restOfWord,
		}),
		at("pass:", syntax{Match: expr(`^pass:([^ \t\r\n"']+)`), Before: expr(`-pass(?:in|out|word)? ["']?$`), Rest: restOfWord}),
		at("identified ", syntax{
			Match:  expr(`(?i)^identified (?:with \w+ )?by ` + quoted),
			Unless: patterns{standsForPassword, expr(`^\w+ \w+ `)},
			Before: expr(`(?i)(?:user|grant)[^\n]*$`),
			Rest:   restOfString,
		}),
		at("auth=(|basicauth(", syntax{
			Match:  expr(`^[\w=]+\((?:"[^"\r\n]*"|'[^'\r\n]*'), ?` + quoted),
			Unless: patterns{standsForPassword},
			Rest:   restOfString,
		}),

		// Calls that take a password after a user's name, or a key after what it signs
		at("login(|connect(|connection(|credential(|credentials(|authenticate(|auth(", syntax{
			Match:  expr(`^\w+\((?:[^,()\r\n]*, ?){0,2}?["'][\w@.-]+["'], ?["']([^"' \r\n\d]*\d[^"' \r\n]*)["']`),
			Needs:  values.unwordlike,
			Unless: patterns{expr(`^[\w.-]*[.:]\w+$|^[\w.+-]+@[\w-]+\.\w`)},
			Rest:   restOfWord,
		}),
		at("jwt.sign(|jwt.verify(|jwt.encode(|jwt.decode(|createhmac(", syntax{
			Match:  expr(`^[\w.]+\((?:\{[^{}\r\n]*\}|[^,{}()\r\n]*), ?` + quoted),
			Unless: patterns{standsForPassword},
			Rest:   restOfString,
		}),
		// The hash of a password, as in /etc/shadow or .htpasswd
		at("$1$|$2a$|$2b$|$2y$|$5$|$6$|$y$|$apr1$|$argon2", syntax{
			Match: expr(`^\$\w+\$([\w$./=,+]{24,})`),
			Needs: patterns{values.scrambled},
			Rest:  restOfWord,
		}),

		// The private numbers of a JSON Web Key
		at(`"d"|"p"|"q"|"k"|"dp"|"dq"|"qi"`, syntax{
			Match: expr(`^"\w+": ?"([\w-]{40,})`),
			Needs: patterns{values.scrambledHard, expr(`[G-Z]`)},
			Rest:  restOfWord,
		}),
		// The first line of a private key, when it was cut short
		at("private key-----", syntax{
			Match:  expr(`^PRIVATE KEY-----` + keyGap + `([A-Za-z0-9/][A-Za-z0-9+/=]{7,})`),
			Before: expr(`BEGIN [A-Z ]*$`),
			Needs:  patterns{expr(`[A-Z]{2}|\d`)},
			Rest:   restOfWord,
		}),
	}
}

// sections are the values of a Kubernetes Secret: encoded, as plain text, and in the copy that
// kubectl keeps on one line. The values of a ConfigMap in the same text are seldom base64.
func sections() []section {
	const (
		indented = `(?:\r?\n(?: {0,8}\d{1,7}[\t→])?[-+]? {2}[^\r\n]*)+`
		encoded  = `[a-z0-9+/]{0,3}[A-Z][A-Za-z0-9+/=]{3,}`
	)
	secret := expr(`\bkind"?: {0,4}["']?Secret\b`)
	return []section{
		{Hint: "Secret", Document: secret, Match: expr(`\bdata"?:(?: \{)?(` + indented + `)`), Value: expr(`(?:: ["']?|[|>]-?\r?\n[^A-Za-z\r\n]{0,24} )(` + encoded + `)`), Needs: patterns{expr(`^(?:[A-Za-z0-9+/=]{4})+$`), expr(`[^\n][A-Z0-9=]`)}},
		{Hint: "Secret", Document: secret, Match: expr(`\bstringData:(` + indented + `)`), Value: expr(`: ["']?([^ \r\n"'|>][^\r\n"']*)`)},
		{Hint: "Secret", Document: secret, Match: expr(`"data":\{([^{}\r\n]*)`), Value: expr(`":"(` + encoded + `)`)},
	}
}
