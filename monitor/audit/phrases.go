package audit

import (
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// describeFinding names a kind of friction, says how its cost is estimated, and gives its remedy. The
// subject is an MCP server, or the cheaper cache lifetime.
func describeFinding(kind state.FindingKind, subject string) (title, basis, remedy string) {
	roundTrip := words.Span(state.AuditRoundTrip) + " and a share of its request's price, with the context read from the cache"
	switch kind {
	case state.RepeatedPrompt:
		return "A prompt typed again and again",
			fmt.Sprintf("Each repeat takes %s, plus typing at %d words a minute.", words.Span(state.AuditPrompt), state.AuditWordsPerMinute),
			"Save it as .claude/skills/NAME/SKILL.md and type /NAME. If it should always hold, put it in CLAUDE.md."
	case state.Retries:
		return `Retries and "continue"`,
			fmt.Sprintf("Each takes %s, plus the time that Claude stood idle before it, up to %s.", words.Span(state.AuditPrompt), words.Span(state.AuditIdle)),
			`Say in the first prompt when the work is done, such as "go on until the tests pass". A Stop hook that runs that check sends Claude back to work without you.`
	case state.PastedBlocks:
		return "Pasted blocks",
			"Each takes " + words.Span(state.AuditPaste) + " to copy, and is read by every request until the next compaction.",
			"Name the command or the file instead, so that Claude fetches only the part that it needs: ! runs a command from the prompt box, and @ names a file."
	case state.RepeatedCommand:
		return "A command that Claude keeps repeating", "Each repeat takes " + roundTrip + ".",
			"If it is a check, run it from a PostToolUse or Stop hook, which needs no request. If it looks up a fact, put the fact in CLAUDE.md."
	case state.CdPrefix:
		return "Commands that start with cd",
			"Each cd is output to pay for and takes a quarter of a second. Permission prompts that it causes are not counted.",
			`Start Claude Code in the folder where the work is, and add to CLAUDE.md: "The shell keeps its folder; do not start commands with cd."`
	case state.GitChecks:
		return "Git status and branch checks", "Each takes " + roundTrip + ".",
			"Run `pitwall guard facts on`, which tells Claude the branch when it changes. For the changed files, add a UserPromptSubmit hook that runs `git status -sb`."
	case state.LimitHits:
		return "Stopped by a plan limit",
			"The wait lasts until the reset or the next answer, at most " + words.Span(state.AuditLongestWait) + ". Sessions that wait together count once.",
			"Run `pitwall connect` to be warned while there is time to slow down, and give subagents a cheaper model with `model:` in their definitions."
	case state.ColdRewrites:
		return "Pauses that let a large cache go cold",
			"The price of each rewrite of " + words.Tokens(state.AuditRewriteTokens) + " tokens or more that followed a pause.",
			"Before a break, press Compact or Handoff on the cache alert. After one, start a fresh session unless you need the old context."
	case state.CacheLifetime:
		return "The " + subject + " cache would have been cheaper",
			"Every request of the main conversations is priced again under that lifetime.",
			fmt.Sprintf(`Set "promptCacheTtl": %q in Claude Code's settings.json.`, subject)
	default:
		return "MCP server loaded and never called: " + subject,
			"Every request reads the names of its tools. The server's memory and start-up time are not counted.",
			"Switch it off in /mcp, or remove it with `claude mcp remove` and add it only to the projects that use it."
	}
}

// auditAssumptions hold for all findings.
func auditAssumptions() []string {
	return []string{
		"Findings are ranked by time and money together, at " + words.USD(60*state.AuditUSDPerMinute) + " for an hour of your time.",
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

// auditLifetime says whether the other cache lifetime would have been cheaper.
func auditLifetime(other time.Duration, saving float64) string {
	if saving > 0 {
		return "Over these sessions, the " + words.Span(other) + " cache would have cost " + words.USD(saving) + " less."
	}
	return "Over these sessions, the " + words.Span(other) + " cache would not have been cheaper: " + words.USD(-saving) + " more."
}

// auditBetween counts the pauses on which the two lifetimes differ.
func auditBetween(pauses int) string {
	return words.Plural(pauses, "pause") + " lasted between 5 minutes and an hour."
}

// auditMoreServers names the unused servers that have no finding of their own.
func auditMoreServers(names []string) string {
	return "Also never called: " + strings.Join(names, ", ") + "."
}
