package redact

import "strings"

const (
	// keyStart also accepts an underscore and a percent escape, which hide the start of a word.
	keyStart = `(?:\b|_|%[0-9A-F]{2})`

	// ownStart is for prefixes that other base64 often holds after a plus or a slash.
	ownStart = `(?:^|[=:_|]|%[0-9A-F]{2})`

	filler = `(?i)x{8}|[_.-]x{3,}$|[_.-]your[_.-]|[_-]here$|placeholder|redacted`
)

// prefixed is a form that starts with one of the prefixes, which are separated by spaces.
func prefixed(prefixes, body string, needs ...*pattern) vendor {
	return startingAt(keyStart, prefixes, body, needs...)
}

func startingAt(start, prefixes, body string, needs ...*pattern) vendor {
	either := strings.ReplaceAll(strings.ReplaceAll(prefixes, ".", `\.`), " ", "|")
	return vendor{Hints: strings.Fields(prefixes), Match: expr(start + `((?:` + either + `)` + body + `)`), Needs: needs}
}

// shaped is a form that is known by something other than its start.
func shaped(hints, match string, needs ...*pattern) vendor {
	return vendor{Hints: strings.Fields(hints), Match: expr(match), Needs: needs}
}

func vendors(values valueTests) []vendor {
	const (
		alnum  = `[A-Za-z0-9]`
		hex    = `[0-9a-fA-F]`
		url64  = `[\w-]`
		base64 = `[\w+/=-]`
		dotted = `[\w.=-]`
	)
	random, unwordlike := values.irregular, expr(`\d|[a-z][A-Z]|[a-z]{20}`)
	return []vendor{
		// Models: Anthropic; OpenAI and its imitators; Hugging Face; Groq, xAI, Perplexity, Replicate,
		// NVIDIA, Fireworks, Pinecone and Tavily; LangSmith; Amazon Bedrock.
		prefixed("sk-ant-", url64+`{8,}`, unwordlike),
		prefixed("sk-", url64+`{20,}`, expr(`[A-Z0-9][\w-]*[A-Z0-9]|[a-z]{20}`), expr(alnum+`{12}|`+scrambled)),
		prefixed("hf_ api_org_", alnum+`{30,}`),
		prefixed("gsk_ xai- pplx- r8_ nvapi- fw_ pcsk_ tvly- tvly-dev- tvly-prod-", url64+`{24,}`, random),
		prefixed("lsv2_pt_ lsv2_sk_", `\w{32,}`),
		startingAt(ownStart, "ABSK", base64+`{100,}`),
		prefixed("bedrock-api-key-", base64+`{28,}`, random),

		// Code: GitHub; GitLab; Atlassian and Bitbucket; Sourcegraph; Sonar; CircleCI and Buildkite; Harness; Octopus.
		prefixed("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `\w{20,}`, unwordlike),
		prefixed("glpat- gldt- glrt- glrtr- glft- glffct- glimt- glagent- gloas- glptt- glsoat- glcbt- glwt- GR1348941",
			url64+`{20,}(?:\.[0-9a-z.]{9,12})?`),
		prefixed("ATATT3 ATCTT3 ATBB BBDC-", base64+`{28,}`, random),
		prefixed("sgp_ squ_ sqp_ sqa_ CCIPAT_ CCIPRJ_ bkua_", `\w{40,}`),
		prefixed("pat. sat.", url64+`{22}\.`+alnum+`{24}\.`+alnum+`{20,}`),
		prefixed("API-", `[A-Z0-9]{26,}`),

		// Packages: npm; PyPI; RubyGems and Clojars; crates.io; NuGet; Docker Hub; Artifactory.
		prefixed("npm_", alnum+`{30,}`),
		prefixed("pypi-", `Ag`+url64+`{30,}`),
		prefixed("rubygems_ CLOJARS_", alnum+`{48,}`),
		startingAt(ownStart, "cio", alnum+`{32}\b`, random),
		startingAt(ownStart, "oy2", `[a-z0-9]{43}\b`),
		prefixed("dckr_pat_ dckr_oat_", url64+`{24,}`),
		startingAt(ownStart, "AKCp cmVmd", alnum+`{59,}`),

		// Clouds: AWS; Google; Azure; Alibaba and Tencent; Yandex; DigitalOcean; Cloudflare; Heroku,
		// Scalingo, Netlify, Render, Vercel and Supabase; Fly; OpenShift; Tailscale and Defined.
		prefixed("AKIA ASIA ABIA ACCA", `[A-Z0-9]{16}\b`),
		prefixed("A3T", `[A-Z0-9]{17}\b`),
		prefixed("AIza GOCSPX- ya29.", url64+`{26}`+dotted+`*`),
		prefixed("1//0", url64+`{40,}`, random),
		shaped("Q~", `([\w~.]{3}\dQ~[\w~.-]{31,})`),
		shaped("JQQJ99", `\b(`+alnum+`{52}JQQJ99`+alnum+`{26,}={0,2})`),
		startingAt(ownStart, "LTAI AKID", alnum+`{16,32}\b`, expr(`\d|[a-z][A-Z]`)),
		startingAt(ownStart, "AQVN y0_", url64+`{35,}`, random),
		prefixed("t1.", url64+`{1,200}={0,2}\.`+url64+`{86,}={0,2}`),
		prefixed("dop_v1_ doo_v1_ dor_v1_", hex+`{64,}`),
		prefixed("v1.0-", hex+`{24}-`+hex+`{100,}`),
		prefixed("HRKU- tk-us- nfp_ rnd_ vcp_ vck_ sbp_ sb_secret_", url64+`{24,}`, random),
		prefixed("fo1_ fm1a_ fm1r_ fm2_", base64+`{43,}`),
		prefixed("sha256~", url64+`{43,}`),
		prefixed("tskey- dnkey-", `[\w=-]{24,}`, random),

		// Stores of secrets and of infrastructure: 1Password; age; Doppler; Vault; Terraform; Pulumi,
		// Infracost and Prefect; Authress.
		prefixed("A3-", `[A-Z0-9]{6}-[A-Z0-9-]{29,}`),
		prefixed("ops_eyJ", base64+`{40,}`),
		prefixed("AGE-SECRET-KEY-1", `[A-Z0-9]{50,}`),
		prefixed("dp.pt. dp.st. dp.sa. dp.ct. dp.scim. dp.audit.", dotted+`{40,}`),
		prefixed("hvs. hvb. hvr.", url64+`{24,}`, random),
		startingAt(ownStart, "s.", alnum+`{24}$`, expr(`[a-z][A-Z]{1,4}[a-z]{1,2}[A-Z0-9]|[A-Z]{2}[a-z]{1,2}[A-Z0-9]|\d[A-Za-z]{1,12}\d|[b-df-hj-np-tv-xz]{5}|[B-DF-HJ-NP-TV-XZ]{6}`), random),
		shaped(".atlasv1.", `(`+alnum+`{14}\.atlasv1\.[\w=-]{40,})`),
		prefixed("pul- ico- pnu_", alnum+`{32,}`, random),
		shaped(".acc_ .acc-", `\b([a-z]{2,8}_`+alnum+`{5,30}\.`+alnum+`{4,6}\.acc[_-]`+url64+`{10,32}\.`+base64+`{30,})`),

		// Data: Databricks; PlanetScale; ClickHouse; Airtable; Notion, Linear, ReadMe and Postman; Figma,
		// Frame.io, Typeform and Contentful; Dropbox; MaxMind; Mapbox.
		prefixed("dapi", hex+`{32,}(?:-\d)?`),
		prefixed("pscale_tkn_ pscale_oauth_ pscale_pw_", dotted+`{32,}`),
		startingAt(ownStart, "4b1d", alnum+`{38}\b`, expr(`[g-zG-Z]`)),
		prefixed("pat", alnum+`{14}\.`+hex+`{64,}`),
		prefixed("ntn_ secret_ lin_api_ lin_oauth_ rdme_", alnum+`{40,}`, random),
		prefixed("PMAK- figd_ fio-u- tfp_ CFPAT-", `[\w=-]{40}`+dotted+`*`),
		prefixed("sl.", `(?:u\.)?[\w=-]{130,}`),
		shaped("_mmk", `\b(`+alnum+`{6}_`+alnum+`{29}_mmk)`),
		prefixed("sk.eyJ", dotted+`{40,}`),

		// Monitoring: Grafana; Sentry; New Relic; Dynatrace; PostHog.
		prefixed("glc_ glsa_ eyJrIjoi sntrys_ sntryu_", base64+`{32,}`, unwordlike),
		prefixed("NRAK- NRII- NRJS- NRAA- NRIQ-", url64+`{19,}`),
		prefixed("dt0c01. dt0s01. dt0s16.", alnum+`{8,24}\.`+alnum+`{64,}`),
		prefixed("phx_", alnum+`{40,}`),

		// Payments and shops: Stripe and its imitators; Square; Shopify; Braintree; Flutterwave; Plaid;
		// Duffel and Shippo; EasyPost; SettleMint.
		prefixed("sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_", alnum+`{10,}`),
		prefixed("whsec_", `[A-Za-z0-9+/=]{24,}`),
		prefixed("sk_", alnum+`{32,}`, random),
		prefixed("sq0atp- sq0csp-", url64+`{22,}`),
		startingAt(ownStart, "EAAA", url64+`{22,60}$`, unwordlike),
		prefixed("shpat_ shpca_ shppa_ shpss_", alnum+`{32,}`),
		prefixed("FLWSECK_TEST- FLWSECK-", url64+`{12,}`),
		prefixed("access-sandbox- access-development- access-production-", hex+`{8}-[0-9a-f-]{27,}`),
		prefixed("duffel_test_ duffel_live_ shippo_test_ shippo_live_", `[\w=-]{40,}`),
		prefixed("EZAK EZTK", alnum+`{54}\b`),
		prefixed("sm_aat_ sm_pat_ sm_sat_", alnum+`{16,}`),

		// Messages: Slack; the webhooks of Slack, Discord and Teams; Discord; Telegram; Twilio; SendGrid;
		// Brevo; Mailgun; Mailchimp; Resend; HubSpot; Facebook; Twitter.
		prefixed("xox", `(?:e\.xox)?[a-z]-`+url64+`{8,}`, unwordlike),
		prefixed("xapp-", `\d-`+url64+`{5,}`),
		shaped("hooks.slack.com", `hooks\.slack\.com/[a-z]{5,9}/([\w+/]{20,})`),
		shaped("/api/webhooks/", `/api/webhooks/\d{17,20}/(`+url64+`{30,})`),
		shaped("/IncomingWebhook/", `/IncomingWebhook/([\w/-]{32,})`),
		shaped(".G .X .Y", `\b([MNO]`+url64+`{23,27}\.[GXY]`+url64+`{5}\.`+url64+`{27,})`, random),
		shaped(":A", `(\d{5,16}:A`+url64+`{31,})`, random),
		startingAt(ownStart, "SK", hex+`{32}\b`),
		prefixed("SG.", dotted+`{40,}`, unwordlike),
		prefixed("xkeysib- xsmtpsib-", url64+`{64,}`),
		startingAt(ownStart, "key-", `[0-9a-f]{32}\b`),
		shaped("-us", `\b([0-9a-f]{32}-us\d{1,2})\b`),
		prefixed("re_", alnum+`{8}_`+alnum+`{24}\b`, random),
		prefixed("pat-na1- pat-na2- pat-eu1-", `[0-9a-f-]{36,}`),
		startingAt(ownStart, "EAA", `[B-Z]`+alnum+`{100,}`, random),
		shaped("| %", `\b(\d{15,16}[|%]`+url64+`{27,})`),
		startingAt(ownStart, "AAAAAAAAAAAAAAAAAAAAA", `[A-Za-z0-9%]{80,}`, expr(`%[23]`)),

		// Others: Adobe; 42.
		prefixed("p8e-", url64+`{32,}`),
		prefixed("s-s4t2ud- s-s4t2af-", hex+`{64,}`),

		// A vendor that is not listed: a long random value of any variable. An id is no secret, and
		// the rules for names know which keys are.
		shaped("=", `^[A-Z][A-Z0-9_]{1,60}(?:[^DY=]|[^I=]D|[^E=]Y)=(`+alnum+`[A-Za-z0-9+/]{23,}={0,2})`, expr(`[a-z]`), expr(`[A-Z]`), expr(`\d`), values.scrambledHard),

		// A JSON Web Token: by its parts, by the usual start of a long header, or encoded once more.
		prefixed("eyJ eyA ewo", url64+`{8,200}={0,2}\.`+url64+`{0,200}[\w.=/-]{16,}`),
		prefixed("eyJhbGci eyJ0eXAi eyJraWQi eyJ4NW", dotted+`{100,}`),
		startingAt(ownStart, "ZXlK", base64+`{48,}`),
	}
}
