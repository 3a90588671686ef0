package desktop

import (
	"context"
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/pitwall-tray/pitwall"
)

var (
	findWindow    = windows.NewLazySystemDLL("user32.dll").NewProc("FindWindowW")
	systemMetrics = windows.NewLazySystemDLL("user32.dll").NewProc("GetSystemMetrics")
)

func examineDisplay(context.Context) Finding {
	const monitors = 80 // SM_CMONITORS
	if count, _, _ := systemMetrics.Call(monitors); count == 0 {
		return unknown("this session has no screen", "Run the doctor from a terminal on your desktop.")
	}
	return healthy("this session has a screen")
}

// examineTrayHost looks for the window to which Windows sends every tray icon.
func examineTrayHost(context.Context) Finding {
	class, _ := windows.UTF16PtrFromString("Shell_TrayWnd") // It holds no zero.
	if taskbar, _, _ := findWindow.Call(uintptr(unsafe.Pointer(class)), 0); taskbar == 0 {
		return faulty("there is no taskbar, so Pitwall's icon cannot show", "Start explorer.exe. The icon appears when the taskbar does.")
	}
	return healthy("the taskbar is there")
}

// examineNotifications reads the switches behind Settings > Notifications. One that was never moved has no value.
func examineNotifications(context.Context) Finding {
	const manager = `SOFTWARE\Microsoft\WindowsRuntime\ActivatableClassId\Windows.UI.Notifications.ToastNotificationManager`
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, manager, registry.QUERY_VALUE)
	if err != nil {
		return unknown("this Windows may have no notifications", "Look under Settings > System > Notifications.").with(err.Error())
	}
	_ = key.Close()
	for _, one := range []struct {
		key, value string
		off        uint64
		text       string
	}{
		{`Software\Policies\Microsoft\Windows\CurrentVersion\PushNotifications`, "NoToastApplicationNotification", 1, "a policy has switched them off"},
		{`Software\Microsoft\Windows\CurrentVersion\PushNotifications`, "ToastEnabled", 0, "they are off for every app"},
		{`Software\Microsoft\Windows\CurrentVersion\Notifications\Settings\` + pitwall.App().Name, "Enabled", 0, "they are off for Pitwall"},
	} {
		value, err := userValue(one.key, one.value)
		switch {
		case errors.Is(err, registry.ErrNotExist):
		case err != nil:
			return unknown("Windows' settings cannot be read", "Look under Settings > System > Notifications.").with(err.Error())
		case value == one.off:
			return faulty(one.text, "Switch them on under Settings > System > Notifications.")
		}
	}
	return healthy("they are on in Windows' settings")
}

func userValue(path, name string) (uint64, error) {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return 0, err
	}
	defer key.Close()
	value, _, err := key.GetIntegerValue(name)
	return value, err
}
