package redact

import "strings"

// services are the vendors whose keys have no form of their own, and are often named after the vendor alone.
const services = "adafruit airtable algolia alibaba artifactory asana atlassian beamer bintray bitbucket bittrex cloudflare codecov cohere " +
	"coinbase confluence confluent contentful datadog discord droneci dropbox etsy facebook fastly finicity finnhub flickr freshbooks gitter " +
	"gocardless heroku hubspot intercom jfrog jira kraken kucoin launchdarkly linkedin looker mailchimp mailgun mapbox mattermost meraki " +
	"messagebird netlify newrelic nytimes okta plaid privateai rapidapi sendbird sentry snyk squarespace sumologic travis twitch twitter " +
	"sourcegraph typeform yandex zendesk"

const qualifier = `(?i)\b(?:public|host|primary|foreign|cache|unknown|unrecognized|unexpected|illegal) $|\barn:[^ "]*$|://$`

func nameHints() []string {
	return strings.Fields("pass pw psk secret token key cred auth salt pepper _pat _pin _seed mnemonic jwt sess sonar contribsys " + services)
}

func nameKinds(values valueTests) []nameKind {
	const (
		word = `(?:^|_)`
		// variant may follow a name without changing what it means.
		variant = `(?:_(?:base|value|str|string|b64|base64|hex|data|plain|raw|prod|production|dev|staging|live|old|new|confirm|confirmation|v\d+))*_?\d*$`
	)
	return []nameKind{
		// The name describes a secret, or says where it is.
		{Ordinary: true, Match: expr(`(?i)_(?:file|filename|path|dir|url|uri|endpoint|host|port|name|names|ids?|arn|ref|type|kind|mode|method|format|version|` +
			`length|len|size|count|limit|budget|usage|index|offset|pos|ttl|timeout|expiry|expires|expiration|lifetime|at|time|date|days|seconds|ms|` +
			`field|label|title|text|message|msg|error|hint|prompt|placeholder|description|help|pattern|regexp?|prefix|suffix|header|param|env|var|` +
			`policy|algorithm|alg|encoding|encoder|provider|class|selector|command|cmd|helper|stdin|source|scope|user|username|email|sha|digest|oid|checksum|fingerprint)$`)},
		// The name is of another kind of key, token or pass.
		{Ordinary: true, Match: expr(`(?i)` + word + `(?:(?:pub|public|publishable|site|host|gpg|primary|foreign|sort|partition|cache|idempotency|object|row|routing|map|s3|hash|result)_?keys?|` +
			`(?:page|pagination|next|starting|forward|backward|sequence|idempotency|request|continuation|sync|cancel|cancellation|bos|eos|pad|unk|sep|cls|mask|max|per)_?token|` +
			`(?:first|second|last|next|single|multi|one|two|render|low|high|by|proxy|should|must|will|did|to|all|tests?|num|n|total)_pass|(?:old_?|sqlite_\w*)pwd)$`)},

		// A person may have chosen the secret, so even a plain word is one.
		{Match: expr(`(?i)(?:pass_?(?:word|wd|phrase|code)|secret|(?:_|db|require|store|key|ssh|bind|root|admin|smtp|user)pass|` + word + `(?:pwd|psk)|(?:_|bind|root)pw|` +
			`(?:api|_access|secret|private|account|master|encryption|signing|license|jwt|app|auth|shared)_?key|` +
			`(?:auth|access|api|refresh|bearer|private|bot)_?token|master_?auth|cli_auth|contribsys_com|(?:admin|user|card|sim|hsm)_pin|(?:otp|mfa|wallet)_seed)` + variant)},
		{Match: expr(`^(?:[A-Z0-9]+_)+TOKEN$`)},
		// A short number is a count of tests.
		{Needs: patterns{expr(`\D|\d{6}`)}, Match: expr(`^pass$`)},
		{Needs: patterns{expr(`^[a-z]+(?: [a-z]+){11}`)}, Match: expr(`(?i)mnemonic(?:_phrase)?$`)},
		{Needs: patterns{expr(`^[^\n]{24}`)}, Match: expr(`^(?:AUTH|SECURE_AUTH|LOGGED_IN|NONCE)_(?:KEY|SALT)$`)},

		// The secret is one that a machine made, or the name has other meanings too.
		{Needs: values.unwordlike, Match: expr(`(?i)(?:token|passwords|secrets|(?:api|access)_?keys?|` +
			word + `(?:pass|pw|auth|authorization|cred(?:ential)?s?|jwt)|sonar_login)` + variant)},
		{Needs: values.unwordlike, Match: expr(`^(?:[A-Z0-9]+_)+(?:KEYS?|SALT|PEPPER|TOKENS)$|^[A-Z0-9_]*(?:PASSWORD|SECRET|TOKEN|API_KEY)_[A-Z0-9_]+$`)},
		{Needs: append(patterns{values.scrambled}, values.unwordlike...), Match: expr(`(?i)(?:token|password|secret|(?:api|access)_?key)_`)},

		// The name mostly has another meaning, so only a long and random value counts.
		{Needs: values.random, Match: expr(`(?i)(?:key|_pat|salt|pepper|tokens|sessid|jsessionid|^sessionid|` + strings.ReplaceAll(services, " ", "|") + `)` + variant)},
	}
}
