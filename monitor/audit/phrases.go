package audit

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// describeFinding names a kind of friction, says how its cost is estimated, and gives its remedy. The
// subject is the cheaper cache lifetime, or the cheaper model if there is one.
func describeFinding(kind state.FindingKind, subject string) (title, basis, remedy string) {
	roundTrip := words.Span(state.AuditRoundTrip) + " and a share of its request's price, with the context read from the cache"
	switch kind {
	case state.CostlySubagents:
		remedy = "Give each a narrower task, and name the files to start from."
		if subject != "" {
			remedy += " Set a cheaper model in its definition."
		}
		return "Costly subagents", "The whole price of each subagent that cost " + words.USD(state.AuditAgentUSD) + " or more.", remedy
	case state.CostlyModels:
		return "A cheaper model would have cost less",
			"The same tokens at the price of the next cheaper model, or outside fast mode. A model that needs more turns saves less.",
			"Try " + subject + " for routine work. Choose it with /model as a session starts, since a switch in mid-session rewrites the cache."
	case state.LargeContexts:
		return "Sessions that carried a large context",
			"What each request paid to read the part of its context above " + words.Tokens(state.AuditContextTokens) + " tokens.",
			"Run /clear between tasks, and /compact once a long task reaches a milestone."
	case state.RepeatedPrompt:
		return "Prompts typed again and again",
			fmt.Sprintf("Each repeat takes %s, plus typing at %d words a minute.", words.Span(state.AuditPrompt), state.AuditWordsPerMinute),
			"Save each as .claude/skills/NAME/SKILL.md and type /NAME. If it should always hold, put it in CLAUDE.md."
	case state.Retries:
		return `Retries and "continue"`,
			fmt.Sprintf("Each takes %s, plus the time that Claude stood idle before it, up to %s.", words.Span(state.AuditPrompt), words.Span(state.AuditIdle)),
			`Say in the first prompt when the work is done, such as "go on until the tests pass". A Stop hook that runs that check sends Claude back to work without you.`
	case state.PastedBlocks:
		return "Pasted blocks",
			"Each takes " + words.Span(state.AuditPaste) + " to copy, and is read by every request until the next compaction.",
			"Name the command or the file instead, so that Claude fetches only the part that it needs: ! runs a command from the prompt box, and @ names a file."
	case state.RepeatedCommand:
		return "Facts that Claude keeps looking up", "Each repeat takes " + roundTrip + ".",
			"Put the answers in CLAUDE.md, which every session reads."
	case state.CdPrefix:
		return "Commands that start with cd",
			"Each cd is output to pay for and takes a quarter of a second. Permission prompts that it causes are not counted.",
			`Start Claude Code in the folder where the work is, and add to CLAUDE.md: "The shell keeps its folder; do not start commands with cd."`
	case state.GitChecks:
		return "Git status and branch checks", "Each takes " + roundTrip + ".",
			"A UserPromptSubmit hook that runs `git status -sb` tells Claude the changed files with each prompt."
	case state.LimitHits:
		return "Stopped by a plan limit",
			"The wait lasts until the reset or the next answer, at most " + words.Span(state.AuditLongestWait) + ". Sessions that wait together count once.",
			"As a window fills, run fewer sessions at once, and keep the dearest model for the work that needs it."
	case state.ColdRewrites:
		return "Pauses that let a large cache go cold",
			"The price of each rewrite of " + words.Tokens(state.AuditRewriteTokens) + " tokens or more that followed a pause.",
			"Compact before a break. After one, start a fresh session unless you need the old context."
	case state.CacheLifetime:
		return "The " + subject + " cache would have been cheaper",
			"Every request of the main conversations is priced again under that lifetime.",
			fmt.Sprintf(`Set "promptCacheTtl": %q in Claude Code's settings.json.`, subject)
	default:
		return "MCP servers loaded and never called",
			"Every request reads the names of their tools. Their memory and start-up time are not counted.",
			"Switch each off in /mcp, or remove it with `claude mcp remove` and add it only to the projects that use it."
	}
}

// auditAssumptions hold for all findings.
func auditAssumptions() []string {
	return []string{
		"Findings are ranked by dollars, then by time.",
		"Dollars are list prices, which on a plan stand for a share of its limits. Findings can overlap, so do not add them up.",
		"A token is four characters where the transcript gives no count. What a fork copies counts once.",
	}
}

// auditBuiltIn names the remedies that are left out because Claude Code applies them itself.
func auditBuiltIn() []string {
	return []string{
		"Continuing after a limit resets: a terminal session does so by itself.",
		"Retrying a request that the API turned away as overloaded.",
		"Keeping the schemas of MCP tools out of the context until they are searched for.",
		"Telling Claude the git status and branch at the start of a session.",
		"Compacting a conversation that fills its window.",
	}
}

// auditPause quotes a pause, and the prompt that ended it if that is known.
func auditPause(gap time.Duration, tokens int64, prompt string) string {
	text := "A pause of " + words.Span(gap) + " with " + words.Tokens(tokens) + " tokens of context"
	if prompt == "" {
		return text
	}
	return text + ", at: " + prompt
}

// auditNoPause is the example for a history in which the longer lifetime never mattered.
const auditNoPause = "No pause lasted between 5 minutes and an hour"

// auditPastes gives the size of all pasted blocks.
func auditPastes(tokens int64) string { return "About " + words.Tokens(tokens) + " tokens in all." }

// auditCds sets the commands that start with cd against all.
func auditCds(count, all, needless int) string {
	return fmt.Sprintf("%s of all commands; %s led to the folder that the shell was already in.", words.Percent(100*float64(count)/float64(max(all, 1))), words.Count(needless))
}

// auditRewrites gives the size of the rewrites, and their price had the cache been warm.
func auditRewrites(tokens int64, warmUSD float64) string {
	if warmUSD == 0 {
		return words.Tokens(tokens) + " tokens were written again."
	}
	return words.Tokens(tokens) + " tokens were written again; reading them warm would have cost " + words.USD(warmUSD) + "."
}

// auditBestWhenIdle offers a choice as the default.
func auditBestWhenIdle(best state.IdleTrial, keepWarmFor time.Duration) string {
	threshold := words.When(best.ShortFromUSD > 0, " A 5-minute cache is then worth a warning from "+words.USD(best.ShortFromUSD)+".")
	return "The best would have saved " + words.USD(best.NetUSD()) + ": before a cache goes cold, Pitwall " +
		words.IdleEffect(best.Choice, keepWarmFor, best.Ending) + "." + threshold + " It spends usage while you are away."
}

// auditLifetime says whether the other cache lifetime would have been cheaper.
func auditLifetime(other time.Duration, saving float64) string {
	if saving > 0 {
		return "Over these sessions, the " + words.Span(other) + " cache would have cost " + words.USD(saving) + " less."
	}
	return "Over these sessions, the " + words.Span(other) + " cache would not have been cheaper: " + words.USD(-saving) + " more."
}

// auditBetween counts the pauses on which the two lifetimes differ.
func auditBetween(pauses int) string {
	return words.When(pauses > 0, words.Plural(pauses, "pause")+" lasted between 5 minutes and an hour.")
}

// auditServers names every unused server when there are more than a finding lists.
func auditServers(names []string) string {
	return words.When(len(names) > maxInstances, "Never called: "+redact.Line(strings.Join(names, ", "), 400)+".")
}

// auditAgent describes a subagent.
func auditAgent(note client.AgentNote, model string, requests int) string {
	name := words.Join(note.Type, redact.Line(note.Task, 70))
	return words.Join(cmp.Or(name, "A subagent"), words.Model(model), words.Plural(requests, "request"))
}

// auditAgentSaving says what the costly subagents would have saved on cheaper models.
func auditAgentSaving(usd float64) string {
	return words.When(usd > 0, "On the next cheaper model, the same tokens would have cost "+words.USD(usd)+" less.")
}

// auditModel sets what a model cost against its alternative.
func auditModel(used, other string, usd, otherUSD float64) string {
	return used + " cost " + words.USD(usd) + "; the same tokens on " + other + " cost " + words.USD(otherUSD)
}

// auditContext describes a session with a large context.
func auditContext(peak int64, requests int) string {
	return "Grew to " + words.Tokens(peak) + " tokens, with " + words.Plural(requests, "request") + " above " + words.Tokens(state.AuditContextTokens)
}
