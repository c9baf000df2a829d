// `run` and `run_argv` are in std.go, and give any Run.
import "std/string" as str

struct Run {
    status: int
    stdout: string
    stderr: string

    fn code(self) -> int { return self.status }
    fn ok(self) -> bool { return self.status == 0 }
    fn out(self) -> string { return self.stdout }
    fn err(self) -> string { return self.stderr }

    fn combined(self) -> string {
        if self.stdout == "" || self.stderr == "" { return self.stdout + self.stderr }
        return "{self.stdout}\n{self.stderr}"
    }
}

fn shell_quote(word: string) -> string {
    let inside = str.replace(word, "'", "'\\''")
    return "'{inside}'"
}
