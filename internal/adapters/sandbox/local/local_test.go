package local

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"beadle/internal/contracts/sandbox"
)

const (
	py   = sandbox.Python
	ts   = sandbox.TypeScript
	both = sandbox.JavaScript + " " + ts
)

func perform(t *testing.T, box sandbox.Sandbox, job sandbox.Job) (sandbox.Outcome, error) {
	t.Helper()
	if job.Language == py && runtime.GOOS != "linux" {
		t.Skip("Python runs only on Linux")
	}
	if job.Timeout == 0 {
		job.Timeout = time.Minute
	}
	job.Memory = 128 << 20
	return box.Run(t.Context(), job)
}

// story is all that came of a job, as one text.
func story(o sandbox.Outcome, err error) string {
	text := fmt.Sprintf("printed=%.2000s result=%s", strings.TrimSpace(o.Printed), string(o.Result))
	for _, f := range o.Files {
		text += fmt.Sprintf(" %s=%.40s", f.Name, f.Data)
	}
	return fmt.Sprintf("%s error=%v", text, err)
}

func TestScripts(t *testing.T) {
	t.Setenv("SERVER_ONLY", "a secret")
	private := filepath.Join(t.TempDir(), "private.json")
	if err := os.WriteFile(private, []byte(`"the host's"`), 0o644); err != nil {
		t.Fatal(err)
	}
	box := New(Config{Python: "python3", Private: t.TempDir()})
	files := []sandbox.Input{{Name: "in/a.txt", Read: func() ([]byte, error) { return []byte("añ"), nil }}}
	const big = `{"id": 12345678901234567890123}`

	for _, c := range []struct {
		name string
		sandbox.Job
		want string
	}{
		{"prints in order", sandbox.Job{Language: py, Code: "import sys\nprint('é')\nprint(2, file=sys.stderr)\nprint(3)"}, "printed=é\n2\n3 result= error=<nil>"},
		{"last expression", sandbox.Job{Language: py, Code: "x = 6\n{'n': x * 7, 'nan': float('nan')}"}, `result={"n":42,"nan":null}`},
		{"awkward results", sandbox.Job{Language: py, Code: "import dataclasses, datetime\n@dataclasses.dataclass\nclass A: x: int\n{(1, 'a'): A(1), datetime.date(2024, 1, 2): {1: 2}.keys()}"}, `result={"1, a":{"x":1},"2024-01-02":[1]}`},
		{"await at the top", sandbox.Job{Language: py, Code: "import asyncio\nx = await asyncio.sleep(0, __file__)\nawait asyncio.sleep(0, x)"}, `result="/work/main.py"`},
		{"a definition's last line is no result", sandbox.Job{Language: py, Code: "payload.pop('id')", Payload: json.RawMessage(big)}, "result= error=<nil>"},
		{"method", sandbox.Job{Language: py, Code: "async def add(a, b): return a + b", Method: "add", Arguments: json.RawMessage("[1, 2]")}, "result=3 "},
		{"no such method", sandbox.Job{Language: py, Code: "x = 1", Method: "add"}, "defines no function named add"},
		{"digits", sandbox.Job{Language: py, Code: "result = payload['id'] + 1", Payload: json.RawMessage(big)}, "result=12345678901234567890124 "},
		{"traceback", sandbox.Job{Language: py, Code: "x = 1\nx / 0"}, "last):\n  File \"main.py\", line 2, in <module>\n    x / 0"},
		{"files", sandbox.Job{Language: py, Files: files, Code: "open('b.txt', 'w').write(open('in/a.txt').read() * 2); result = None"}, "result= b.txt=añañ error=<nil>"},
		{"changed file", sandbox.Job{Language: py, Files: files, Code: "open('in/a.txt', 'w').write('abc')"}, "in/a.txt=abc"},
		{"links stay behind", sandbox.Job{Language: py, Code: "import os\nos.symlink(os.__file__, 'a')\nos.symlink('/usr', 'b')\nos.mkfifo('c')"}, "result= error=<nil>"},
		{"no host files", sandbox.Job{Language: py, Code: fmt.Sprintf("import os\n[os.path.exists(p) for p in (%q, '/etc/passwd', '/home', '/sys')]", private)}, "[false,false,false,false]"},
		{"nothing of the host's is writable", sandbox.Job{Language: py, Code: "import os\nopen(os.__file__, 'a')"}, "Error: [Errno "},
		{"no environment", sandbox.Job{Language: py, Code: "import os\n'SERVER_ONLY' in os.environ"}, "result=false"},
		{"no other processes", sandbox.Job{Language: py, Code: "import os\nsum(p.isdigit() for p in os.listdir('/proc'))"}, "result=2 "},
		{"no privileges", sandbox.Job{Language: py, Code: "[l.split()[1] for l in open('/proc/self/status') if l.startswith(('CapEff', 'NoNewPrivs', 'Seccomp:'))]"}, `["0000000000000000","1","2"]`},
		{"no interface", sandbox.Job{Language: py, Code: "import socket\nsocket.create_connection(('127.0.0.1', 3128))"}, "Network is unreachable"},
		{"endless", sandbox.Job{Language: py, Code: "while True: pass", Timeout: 300 * time.Millisecond}, "time limit of 300ms"},
		{"memory", sandbox.Job{Language: py, Code: "a = []\nwhile True: a.append(b'x' * 10**7)"}, "memory limit of 128 MiB"},
		{"memory of many", sandbox.Job{Language: py, Code: "import os, time\nos.fork(); os.fork()\na = b'x' * 70_000_000\ntime.sleep(50)"}, "memory limit of 128 MiB"},
		{"processes", sandbox.Job{Language: py, Code: "import subprocess\nfor _ in range(100): subprocess.Popen(['sleep', '50'])"}, "Resource temporarily unavailable"},
		{"a child that stays", sandbox.Job{Language: py, Code: "import os, time\nif not os.fork(): os.setsid(); time.sleep(500)"}, "error=<nil>"},
		{"output", sandbox.Job{Language: py, Code: "while True: print('x' * 9999)"}, "printed more than 1 MiB"},
		{"huge file", sandbox.Job{Language: py, Code: "open('a', 'w').truncate(500 << 20)"}, "more than 1000 files or 200 MiB"},
		{"huge result", sandbox.Job{Language: py, Code: "'x' * (17 << 20)"}, "more than 16 MiB"},

		{"prints", sandbox.Job{Language: both, Code: "const n = 2; console.log('é', {n}, [new Set([1])])"}, `printed=é {"n":2} [[1]] result= error=<nil>`},
		{"prints what JSON cannot", sandbox.Job{Language: both, Code: "console.log('%s is', 'it', [0 / 0, new Error('x')])"}, `printed=it is ["NaN","Error: x"]`},
		{"encodings", sandbox.Job{Language: both, Code: `const fs = require("fs"); fs.writeFileSync("a", "e9", "hex"); fs.writeFileSync("a", "t", {flag: "a"})
			fs.writeFileSync("b", "fffee900", "hex"); result = [fs.readFileSync("a", "latin1"), fs.readFileSync("b", "utf8"), fs.readFileSync("a", "hex")]`}, `["ét","é","e974"]`},
		{"an object is not data", sandbox.Job{Language: both, Code: "require('fs').writeFileSync('a', {})"}, "must be a string or bytes"},
		{"method", sandbox.Job{Language: both, Code: "export const add = async (a, b) => a + b", Method: "add", Arguments: json.RawMessage("[1, 2]")}, "result=3 "},
		{"no such method", sandbox.Job{Language: both, Code: "1", Method: "add"}, "'add' is not defined"},
		{"digits", sandbox.Job{Language: both, Code: "result = payload.id + 1n", Payload: json.RawMessage(big)}, "result=12345678901234567890124 "},
		{"timers", sandbox.Job{Language: both, Code: "let result = []; setTimeout(() => result.push(2), 9); await new Promise(go => setTimeout(go)); result.push(1)"}, "result=[1,2]"},
		{"types", sandbox.Job{Language: ts, Code: "enum A { B = 4 }\nconst n: number = A.B; result = n"}, "result=4 "},
		{"syntax", sandbox.Job{Language: both, Code: "1\nlet a b"}, "line 2"},
		{"no Node", sandbox.Job{Language: both, Code: "import 'child_process'"}, "this is not Node"},
		{"stack", sandbox.Job{Language: both, Code: "// one\n\nfunction f() {\n  throw new RangeError('no')\n}\nf()"}, "RangeError: no\n    at f (line 4)"},
		{"not awaited", sandbox.Job{Language: both, Code: "async function main() { await 1; throw new Error('late') }\nmain()"}, "the code failed: Error: late"},
		{"caught late", sandbox.Job{Language: both, Code: "const p = Promise.reject(1); await 1; result = await p.catch(() => 2)"}, "result=2 error=<nil>"},
		{"never settles", sandbox.Job{Language: both, Code: "await new Promise(() => {})"}, "nothing will settle"},
		{"files", sandbox.Job{Language: both, Files: files, Code: `import fs from "node:fs"; import {appendFile} from "fs/promises"
			fs.writeFileSync("./b.txt", fs.readFileSync("in/a.txt")); await appendFile("b.txt", require("fs").readFileSync("in/a.txt", "utf8"))
			result = [fs.readdirSync("."), fs.existsSync("in/a.txt"), fs.existsSync("c")]`}, `result=[["b.txt","in"],true,false] b.txt=añañ error=<nil>`},
		{"no host files", sandbox.Job{Language: both, Code: fmt.Sprintf("require('fs').readFileSync(%q)", private)}, "there is no file"},
		{"no host imports", sandbox.Job{Language: both, Code: fmt.Sprintf("result = require(%q)", private)}, "only fs and installed packages"},
		{"no way up", sandbox.Job{Language: both, Code: "require('fs').writeFileSync('../a', '')"}, "not within the working folder"},
		{"no network", sandbox.Job{Language: both, Code: "await fetch('https://shop.example')"}, "has no network"},
		{"endless", sandbox.Job{Language: both, Code: "/(a+)+b/.test('a'.repeat(99))", Timeout: 300 * time.Millisecond}, "time limit of 300ms"},
		{"memory", sandbox.Job{Language: both, Code: "const a = []; for (;;) a.push(new Uint8Array(1e7).fill(1))"}, "memory limit of 128 MiB"},
		{"recursion", sandbox.Job{Language: both, Code: "const f = () => 1 + f(); f()"}, "stack overflow"},
		{"output", sandbox.Job{Language: both, Code: "for (;;) console.log('x'.repeat(9999))"}, "printed more than 1 MiB"},
		{"many files", sandbox.Job{Language: both, Code: "for (let i = 0; ; i++) require('fs').writeFileSync('f' + i, '')"}, "more than 1000 files"},
	} {
		for c.Language = range strings.FieldsSeq(c.Language) {
			t.Run(c.Language+"/"+c.name, func(t *testing.T) {
				if got := story(perform(t, box, c.Job)); !strings.Contains(got, c.want) {
					t.Errorf("got %s\nwant %s", got, c.want)
				}
			})
		}
	}
	threads, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range threads {
		if left, _ := os.ReadFile(list); len(left) > 0 {
			t.Errorf("processes are left: %s", left)
		}
	}
}

func TestRefusesWithoutPython(t *testing.T) {
	_, err := perform(t, New(Config{Python: "no-such-python"}), sandbox.Job{Language: py, Code: "1"})
	if err == nil || !strings.Contains(err.Error(), "install python3") {
		t.Errorf("got %v", err)
	}
}

func TestDataFolderIsHiddenAmongTheShown(t *testing.T) {
	job := sandbox.Job{Language: py, Code: "import os\nlen(os.listdir('/usr/share')) > 0"}
	for private, want := range map[string]string{t.TempDir(): "result=true", "/usr/share": "result=false"} {
		if got := story(perform(t, New(Config{Python: "python3", Private: private}), job)); !strings.Contains(got, want) {
			t.Errorf("with %s private: got %s", private, got)
		}
	}
}
