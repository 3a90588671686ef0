package notify

import (
	"context"
	"errors"
	"runtime"
	"syscall"
	"unsafe"

	"git.sr.ht/~jackmordaunt/go-toast/wintoast"
	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// activator is the COM class through which Windows reports a click.
const activator = "{6B1F0C52-7D3E-4A8B-9C41-2E5A7F90D3B6}"

// Interfaces of the Windows Runtime.
const (
	iXMLDocument   = "{F7F3A506-1E87-42D6-BCFB-B8C809FA5494}"
	iXMLDocumentIO = "{6CD0E74E-EE65-4489-9EBF-CA43E87BA637}"
	iToastFactory  = "{04124B20-82C6-4229-B109-FD9ED4662B53}"
	iToastManager  = "{50AC103F-D235-4598-BBEF-98FE4D1A3AD4}"
)

// Their methods, by place after the six of IInspectable.
const (
	loadXML              = 6
	createToast          = 6
	createNotifierWithID = 7
	showToast            = 6
	hideToast            = 7
	getSetting           = 8
)

// toasts takes its registration and its click callback from go-toast, but shows each toast itself,
// since go-toast keeps nothing by which one could be taken down.
type toasts struct {
	notifier *ole.IUnknown
	shown    map[string]*ole.IUnknown
	// class is COM's number for the registration of activator, or 0.
	class uint32
}

var combase = windows.NewLazySystemDLL("combase.dll")

func connect(iconFile string, to events) service {
	const multithreaded, multipleUse = 1, 1
	runtime.LockOSThread() // The Windows Runtime is initialised for one thread.
	wintoast.SetActivationCallback(func(_, argument string, _ []wintoast.UserData) { toastClicked(argument, to) })
	if err := errors.Join(registerApp(iconFile), ole.RoInitialize(multithreaded)); err != nil {
		return unavailable{err}
	}
	notifier, err := openNotifier()
	if err != nil {
		return unavailable{err}
	}
	t := &toasts{notifier: notifier, shown: map[string]*ole.IUnknown{}}
	// If this registration fails, toasts still show, but their clicks do nothing.
	_, _, _ = combase.NewProc("CoRegisterClassObject").Call(
		uintptr(unsafe.Pointer(wintoast.GUID_ImplNotificationActivationCallback)), uintptr(unsafe.Pointer(wintoast.ClassFactory)),
		ole.CLSCTX_LOCAL_SERVER, multipleUse, uintptr(unsafe.Pointer(&t.class)))
	return t
}

// registerApp tells Windows the name and the icon of Pitwall's toasts. With no icon, the last one stays.
func registerApp(iconFile string) error {
	app := pitwall.App().Name
	if err := wintoast.SetAppData(wintoast.AppData{AppID: app, GUID: activator}); err != nil || iconFile == "" {
		return err
	}
	// go-toast would keep the first icon for good, even once its folder has moved.
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Classes\AppUserModelId\`+app, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return key.SetStringValue("IconUri", iconFile)
}

func openNotifier() (notifier *ole.IUnknown, err error) {
	manager, err := ole.RoGetActivationFactory("Windows.UI.Notifications.ToastNotificationManager", ole.NewGUID(iToastManager))
	if err != nil {
		return nil, err
	}
	defer manager.Release()
	err = withString(pitwall.App().Name, func(id uintptr) error {
		return invoke(&manager.IUnknown, createNotifierWithID, id, uintptr(unsafe.Pointer(&notifier)))
	})
	return notifier, err
}

func (t *toasts) show(ctx context.Context, notice state.Notice) error {
	// The setting cannot be read before an app's first toast, so an error here stops nothing.
	const enabled = 0
	var setting int32
	err := invoke(t.notifier, getSetting, uintptr(unsafe.Pointer(&setting)))
	if err == nil && setting != enabled {
		return errors.New("notifications are off for Pitwall in Windows' settings")
	}
	toast, err := newToast(toastXML(notice))
	if err != nil {
		return err
	}
	t.withdraw(ctx, notice.ID)
	t.shown[notice.ID] = toast
	return invoke(t.notifier, showToast, uintptr(unsafe.Pointer(toast)))
}

// showing cannot tell: a toast that was dismissed looks like one that was not.
func (*toasts) showing(string) bool { return false }

func (t *toasts) withdraw(_ context.Context, id string) {
	if toast := t.shown[id]; toast != nil {
		_ = invoke(t.notifier, hideToast, uintptr(unsafe.Pointer(toast))) // It may be gone already.
		toast.Release()
		delete(t.shown, id)
	}
}

// close revokes the class. COM would otherwise call into Go as the thread ends, and the process would never exit.
func (t *toasts) close() {
	t.notifier.Release()
	if t.class != 0 {
		_, _, _ = combase.NewProc("CoRevokeClassObject").Call(uintptr(t.class))
	}
}

func newToast(xml string) (toast *ole.IUnknown, err error) {
	instance, err := ole.RoActivateInstance("Windows.Data.Xml.Dom.XmlDocument")
	if err != nil {
		return nil, err
	}
	defer instance.Release()
	loader, err := instance.QueryInterface(ole.NewGUID(iXMLDocumentIO))
	if err != nil {
		return nil, err
	}
	defer loader.Release()
	if err := withString(xml, func(text uintptr) error { return invoke(&loader.IUnknown, loadXML, text) }); err != nil {
		return nil, err
	}
	document, err := instance.QueryInterface(ole.NewGUID(iXMLDocument))
	if err != nil {
		return nil, err
	}
	defer document.Release()
	factory, err := ole.RoGetActivationFactory("Windows.UI.Notifications.ToastNotification", ole.NewGUID(iToastFactory))
	if err != nil {
		return nil, err
	}
	defer factory.Release()
	err = invoke(&factory.IUnknown, createToast, uintptr(unsafe.Pointer(document)), uintptr(unsafe.Pointer(&toast)))
	return toast, err
}

func withString(text string, use func(uintptr) error) error {
	handle, err := ole.NewHString(text)
	if err != nil {
		return err
	}
	defer func() { _ = ole.DeleteHString(handle) }()
	return use(uintptr(handle))
}

// invoke calls a method by its place in the object's table.
//
//go:uintptrescapes
func invoke(object *ole.IUnknown, method int, args ...uintptr) error {
	table := unsafe.Slice((*uintptr)(unsafe.Pointer(object.RawVTable)), method+1)
	result, _, _ := syscall.SyscallN(table[method], append([]uintptr{uintptr(unsafe.Pointer(object))}, args...)...)
	// An HRESULT is negative for a failure.
	if int32(result) < 0 {
		return ole.NewError(result)
	}
	return nil
}
