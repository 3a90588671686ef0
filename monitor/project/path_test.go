package project

import "testing"

func TestPathsCompareAsTheirSystemComparesThem(t *testing.T) {
	for _, c := range []struct {
		path, dir    string
		same, within bool
	}{
		{`c:\code\shop`, `C:\Code\Shop`, true, true},
		{`c:/code/ÉTÉ/a.go`, `C:\Code\été`, false, true},
		{`C:\code\shop2`, `C:\code\shop`, false, false},
		{`c:\code`, `C:\`, false, true},
		{`D:\code`, `C:\code`, false, false},
		{`\\NAS\code\shop`, `\\nas\Code`, false, true},
		{"/Users/ann/Cafe\u0301", "/Users/Ann/caf\u00e9", true, true},
		{"/Volumes/work/Shop/a.go", "/Volumes/Work/shop", false, true},
		{"/Users/ann", "/Users", false, true},
		{"/home/ann/Shop", "/home/ann/shop", false, false},
		{"/home/ann/cafe\u0301", "/home/ann/caf\u00e9", false, false},
		{"/home/ann", "/", false, true},
		{"/home/ann", "", false, false},
	} {
		if got := Key(c.path) == Key(c.dir); got != c.same {
			t.Errorf("%s is %s: got %t, want %t", c.path, c.dir, got, c.same)
		}
		if got := Within(c.path, c.dir); got != c.within {
			t.Errorf("%s is within %s: got %t, want %t", c.path, c.dir, got, c.within)
		}
	}
}
