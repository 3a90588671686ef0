package topic

import (
	"strings"
)

const (
	// familiar is how often Claude must have used a word for it to be fully the conversation's. The user need use it only once.
	familiar = 2
	// fewestNew is how many new words make a subject. Two pairs of characters count as one.
	fewestNew = 3
	// mostShared is the percentage of its words from which a prompt is on the old subject.
	mostShared = 25
	// mostSharedIfAnnounced takes its place when the user has said that the subject changes.
	mostSharedIfAnnounced = 60
	// generation is how many stems are learnt before older ones start to be forgotten.
	generation = 4096
	// maxText is how much of one text is read.
	maxText = 8 << 10
)

// Vocabulary counts the stems and the names of a conversation. The zero value is empty.
//
// It holds hashes in two generations. When the recent one is full it replaces the older one, so the
// memory is bounded and a word that has not been used for long is forgotten.
type Vocabulary struct {
	recent, older map[uint32]uint8
}

// Learn adds the words of an answer or of a path.
func (v *Vocabulary) Learn(text string) { v.learn(text, 1) }

// LearnPrompt adds the user's own words.
func (v *Vocabulary) LearnPrompt(text string) { v.learn(text, familiar) }

func (v *Vocabulary) learn(text string, uses uint8) {
	text = text[:min(len(text), maxText)]
	for stem := range stems(text) {
		v.add(stem, uses)
	}
	for _, name := range names(text) {
		v.add(name, uses)
	}
}

func (v *Vocabulary) add(key uint32, uses uint8) {
	if v.recent == nil || len(v.recent) == generation {
		v.older = v.recent
		v.recent = map[uint32]uint8{}
	}
	v.recent[key] = min(v.recent[key]+uses, familiar)
}

// familiarity runs from 0 for a new word to 1.
func (v *Vocabulary) familiarity(key uint32) float64 {
	return min(float64(v.recent[key]+v.older[key])/familiar, 1)
}

// Changes reports whether a prompt stands by itself and brings a subject of its own. It also gives the
// percentage of the prompt's words that the conversation has used.
func (v *Vocabulary) Changes(prompt string) (sharedPercent float64, changes bool) {
	prompt = prompt[:min(len(prompt), maxText)]
	all, shared := v.weigh(prose(prompt))
	if v.recent == nil || all-shared < fewestNew {
		return 0, false
	}
	sharedPercent = 100 * shared / all
	opening := firstSentence(prompt)
	if announcement().MatchString(opening) {
		return sharedPercent, sharedPercent < mostSharedIfAnnounced
	}
	if v.knowsNameIn(prompt) || isOutput(prompt) || isFinding(prompt) {
		return sharedPercent, false
	}
	return sharedPercent, sharedPercent < mostShared && standsAlone(opening)
}

// weigh counts the different words of a text, and those of them that have been learnt.
func (v *Vocabulary) weigh(text string) (all, shared float64) {
	met := map[uint32]bool{}
	for stem, weight := range stems(text) {
		if !met[stem] {
			met[stem] = true
			all += weight
			shared += weight * v.familiarity(stem)
		}
	}
	return all, shared
}

func (v *Vocabulary) knowsNameIn(text string) bool {
	for _, name := range names(text) {
		if v.familiarity(name) > 0 {
			return true
		}
	}
	return false
}

// prose leaves out blocks of code, which are mostly pasted output.
func prose(text string) string {
	var parts []string
	for i, part := range strings.Split(text, "```") {
		if i%2 == 0 {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}
