package notify

import (
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// mostToastButtons is the number beyond which Windows refuses a toast.
const mostToastButtons = 5

// toastXML is a Notice in Windows' toast schema. It is built on every OS so that it is tested on every OS.
func toastXML(notice state.Notice) string {
	type action struct {
		Content   string `xml:"content,attr"`
		Arguments string `xml:"arguments,attr"`
	}
	type binding struct {
		Template string   `xml:"template,attr"`
		Texts    []string `xml:"text"`
	}
	toast := struct {
		XMLName  xml.Name `xml:"toast"`
		Launch   string   `xml:"launch,attr"`
		Duration string   `xml:"duration,attr"`
		Binding  binding  `xml:"visual>binding"`
		Actions  []action `xml:"actions>action"`
	}{
		Launch:   toastArgument(notice.ID, onBody),
		Duration: "short",
		Binding:  binding{"ToastGeneric", []string{notice.Title, notice.Body}},
	}
	if notice.Urgent {
		toast.Duration = "long"
	}
	for i, button := range notice.Buttons[:min(len(notice.Buttons), mostToastButtons)] {
		toast.Actions = append(toast.Actions, action{button.Label, toastArgument(notice.ID, i)})
	}
	text, _ := xml.Marshal(toast) // Strings always encode.
	return escapeSurrogatePairs(string(text))
}

// escapeSurrogatePairs writes as a reference each character that takes two units of UTF-16. go-ole's
// NewHString gives Windows a string's length in runes, and so would cut one that holds an emoji.
func escapeSurrogatePairs(text string) string {
	var narrow strings.Builder
	for _, r := range text {
		if utf16.RuneLen(r) == 1 {
			narrow.WriteRune(r)
		} else {
			fmt.Fprintf(&narrow, "&#x%X;", r)
		}
	}
	return narrow.String()
}

func toastArgument(id string, button int) string { return strconv.Itoa(button) + " " + id }

// toastClicked passes on the argument that Windows hands back for a click.
func toastClicked(argument string, to events) {
	number, id, _ := strings.Cut(argument, " ")
	if button, err := strconv.Atoi(number); err == nil {
		to.clicked(id, button)
	}
}
