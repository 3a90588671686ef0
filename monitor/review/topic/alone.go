package topic

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// namedEnough is how many things a sentence must have named for a pronoun to stand for one of them.
const namedEnough = 2

// The words by which a prompt leans on what came before it.
var (
	// isReply knows what opens an answer, a reaction or an afterthought.
	isReply = oneOf(`yes yeah yep yup no nope nah sure right exactly agreed correct true fine good great nice cool perfect
		thanks thank sorry oh ooh ah aha ha haha huh hm hmm hmmm mh mmm uh uhh um ugh oops whoops wow wait well
		but and or so also plus then because though although otherwise actually anyway besides except maybe
		ja nein aber und oder auch dann danke oui non mais et donc alors merci sí pero entonces gracias sim não mas então
		да нет но и а тогда спасибо`)
	// isFiller knows what says nothing of the words that follow it.
	isFiller  = oneOf(`ok okay alright now please hey hi q question`)
	isPronoun = oneOf(`it its they them their he she his her one ones both either`)
	isPointer = oneOf(`this these those here dies diese dieser dieses ça cela ceci eso esto isso isto это этот эти`)
	// isPlace knows what makes "this" point at the project, which a fresh session has too.
	isPlace = oneOf(`repo repository project codebase app application package library service site website machine folder directory`)
	// makesDemonstrative knows the words after which "that" points at something, and opens no clause.
	makesDemonstrative = oneOf(`is was does did do will would should could can has as if and but of for with about on in to from like
		make fix add use change keep remove put move why how what s`)
)

// These are matched against the first sentence, in lower case.
var (
	// answer quotes Claude, trails on from it, picks one of its options, or gives an opinion.
	answer = pattern(`^([>.#\d]|\(?[a-h](\)|[:,]|$))|\boption \w\b|^\W*i (think|guess|feel|like|prefer|agree)\b`)
	recall = pattern(`\b(again|still|too|instead|as well|the same|(in|from) there|above|earlier|so far|the (other|rest|first|second|last|previous)|` +
		`you (just|said|mean|meant|did|made|wrote|added|changed|think|suggest\w*|mention\w*)|(did|are|were|have) you|your|` +
		`i (meant|mean|said)|we (just|did|discussed)|(what|how) about|what if|lines? \d+)\b`)
	// chore is the paperwork of whatever has just been done.
	chore = pattern(`\b((file|log|open|create|add|raise) an? (\w+ )?(issue|ticket|follow.?up|pr|pull request)|` +
		`update the (docs|documentation|readme|changelog)|(the|this|our|my) (pr|pull request|branch|commit|diff|changes|plan|review)|review comments?)\b|^(commit|push|merge|rebase)\b`)
	announcement = pattern(`^\W*((ok|okay|now|so|a|an|on|completely|totally|one|quick)\W+)*(unrelated|separately|switching gears|something (else|different)|` +
		`(new|different|separate) (topic|task|subject|thing|question)|another (topic|note|subject))\b`)
	sentenceEnd = pattern(`[.?!](\s|$)|\n`)
)

func oneOf(list string) func(word string) bool {
	words := sync.OnceValue(func() []string { return strings.Fields(list) })
	return func(word string) bool { return slices.Contains(words(), word) }
}

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

func firstSentence(prompt string) string {
	return sentenceEnd().Split(strings.ToLower(strings.TrimSpace(prompt)), 2)[0]
}

// standsAlone reports whether a session that had seen nothing else could understand a prompt that opens with that sentence.
func standsAlone(sentence string) bool {
	if answer().MatchString(sentence) {
		return false
	}
	words := strings.FieldsFunc(sentence, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsMark(c) })
	for len(words) > 0 && isFiller(words[0]) {
		words = words[1:]
	}
	if len(words) == 0 || isReply(words[0]) || pointsBack(words) {
		return false
	}
	return !recall().MatchString(sentence) && !chore().MatchString(sentence)
}

// pointsBack reports whether a sentence refers to something that it has not named.
func pointsBack(words []string) bool {
	named := 0
	for i, word := range words {
		previous := words[max(i-1, 0)]
		next := words[min(i+1, len(words)-1)]
		opensSentence := named == 0 && i <= 2
		switch {
		case isPointer(word) && !isPlace(next):
			return true
		case word == "that" && (opensSentence || makesDemonstrative(previous)):
			return true
		case isPronoun(word) && named < namedEnough:
			return true
		}
		for range stems(word) {
			named++
		}
	}
	return false
}
