package notify

import (
	"context"
	"runtime"

	"git.sr.ht/~jackmordaunt/go-toast/wintoast"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// activator is the COM class through which Windows reports a click.
const activator = "{6B1F0C52-7D3E-4A8B-9C41-2E5A7F90D3B6}"

// toasts never uses go-toast's PowerShell fallback, which would expand $(...) in a Notice's text.
type toasts struct{ setUp error }

func connect(iconFile string, to events) service {
	runtime.LockOSThread() // The Windows Runtime is initialised for the thread that pushes first.
	wintoast.SetActivationCallback(func(_, argument string, _ []wintoast.UserData) { toastClicked(argument, to) })
	return toasts{wintoast.SetAppData(wintoast.AppData{AppID: pitwall.App().Name, GUID: activator, IconPath: iconFile})}
}

func (t toasts) show(_ context.Context, notice state.Notice) error {
	if t.setUp != nil {
		return t.setUp
	}
	return wintoast.Push(toastXML(notice))
}

func (toasts) withdraw(context.Context, string) {}
func (toasts) close()                           {}
