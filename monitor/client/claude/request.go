package claude

import "github.com/pitwall-tray/pitwall/monitor/client"

// ReadInput decodes the JSON of a call's arguments, as it is decoded from a transcript.
func ReadInput(input []byte) client.ToolInput { return arguments(input).Input() }
