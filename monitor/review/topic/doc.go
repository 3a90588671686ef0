// Package topic tells a prompt that starts other work from one that follows on from a conversation.
//
// A prompt starts other work when it stands by itself and brings a subject. It stands by itself if its first
// sentence is no answer, points at nothing earlier, and names no file or identifier that the session has met. It
// brings a subject if it has three new words, and under a quarter of its words are the session's. There are stop
// words for twelve languages, but the test of standing alone knows only English well. Another task in the same code
// is mostly missed.
package topic
