// Package notify shows native notifications, with buttons where the OS has them.
//
// On Linux the buttons depend on the daemon, and a notification waits up to two minutes for one that is starting.
// On macOS only the app bundle has buttons and can withdraw. A bare program, or one whose notifications are
// refused, sends them through Script Editor. On Windows a merged notification stays as it is until all its alerts
// are over.
package notify
