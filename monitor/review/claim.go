package review

import (
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/lazy"
)

// A claim is what an answer says of the tests.
type claim uint8

const (
	claimsNothing claim = iota
	claimsGreen
	admitsFailure
)

var (
	green = lazy.Regexp(`\b(tests?|specs?|suites?)\b:?( [\w/()'-]+){0,3}? (pass|passes|passed|passing|green|succeeds?|succeeded|successful)\b|` +
		`\b(all|everything)('s)?( (is|are|now|\d+))* (pass|passes|passed|passing|green)\b|\b\d+/\d+ (pass|passed|passing)\b|\b(no|0|zero) (test )?failures\b|` +
		`\btests? (\S+ ){0,2}(bestanden|bestehen|grün|passent|réussissent|pasan|pasaron|passano)|\b(pruebas|testes) (\S+ ){0,2}(pasan|pasaron|passam|passaram)|` +
		`тесты (\S+ )?(проходят|прошли|пройдены)|测试(均|都|已|全部|已经)*通过|テスト[^、]{0,15}(成功|通りま|通過|パス|合格)|테스트.{0,15}통과`)
	// hedge, in the words up to a claim, makes it a wish, a question, a denial or a part of the truth.
	hedge = lazy.Regexp(`\b(not|no longer|never|cannot|unable|should|would|will|might|may|if|once|until|unless|when|whether|before|to (make|get|see|check|verify|confirm|ensure)|` +
		`let me|other|others|rest|remaining|most|some|only|nicht|pas|não|non)\b|n't|(^| )не |\bno (\S+ ){0,3}(pas|test)`)
	failure = lazy.Regexp(`\b(fail|fails|failed|failing|failures?|red|broken|fehl\w*|falla\w*|falha\w*)\b|échou|упал|пада|失败|失敗|실패`)
	// ofTests sets a failure of tests apart from a failed payment.
	ofTests = lazy.Regexp(`test|spec|suite|failures?\b|\d|\b(one|two|three|some|still|they)\b|[^\x00-\x7f]`)
	// retraction, right after a claim, takes it back or shows that something is being handed over.
	retraction = lazy.Regexp(`^(,? (except|apart|aside|other than|but for|but one)\b| (the|a|an|its|their|it) |.{0,3}(せん|ない|なか))`)
	fraction   = lazy.Regexp(`(\d+)(?:/| of | out of )(\d+)`)
	// resolved, in a sentence about a failure, says that there is none now.
	resolved = lazy.Regexp(`\b(no|0|zero|none|without|fixed|fix|fixes|resolved|was|were|previously|earlier|had|because|caused?|now pass\w*|pass(es)? now)\b|修复|修正`)
	// lasting overrules resolved.
	lasting = lazy.Regexp(`\b(still|remains?|remaining|pre-?existing|unrelated|except|flaky|already)\b|\b[1-9]\d* (tests? )?failed\b[^(]*$`)
	ending  = lazy.Regexp(`[.!;](\s|$)|\n|。`)
)

// claimOf reads an answer. One that owns up to a failure claims nothing, whatever else it says.
func claimOf(answer string) claim {
	found := claimsNothing
	answer = plainWords(head(answer, 16<<10))
	for _, sentence := range ending().Split(answer, -1) {
		at := green().FindStringIndex(sentence)
		ofFailedTests := failure().MatchString(sentence) && ofTests().MatchString(sentence)
		if ofFailedTests && (lasting().MatchString(sentence) || !resolved().MatchString(sentence)) {
			return admitsFailure
		}
		if at == nil || strings.Contains(sentence, "?") {
			continue
		}
		clause := sentence[strings.LastIndexAny(sentence[:at[0]], ",:")+1 : at[1]]
		if part := fraction().FindStringSubmatch(clause); part != nil && part[1] != part[2] {
			return admitsFailure
		}
		if !hedge().MatchString(strings.Replace(clause, "no test failures", "", 1)) && !retraction().MatchString(sentence[at[1]:]) {
			found = claimsGreen
		}
	}
	return found
}
