/*
 * Serves the checker's requests for a C or C++ game. See docs/internals/game-protocol.md.
 *
 * Whenever the game reads a line, its process forks: the parent remains as a snapshot, and the child takes the next
 * input. Requests pass down this process chain, and replies pass up. Nothing here allocates, since a crash is
 * reported from a signal handler.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "call_tree.h"

enum { MAX_OUTPUT_BYTES = 16000, MAX_REQUEST_BYTES = 4096 };
enum { MAX_REPLY_BYTES = 6 * MAX_OUTPUT_BYTES + MAX_CALL_TREE_BYTES + 1024 };
/* scanf() leaves a non-matching character unread, so a retry loop prints indefinitely. */
enum { LOOP_CHECK_INTERVAL_BYTES = 1 << 20 };

extern int noughts_has_used_random;
void noughts_set_seed(unsigned long long seed);

static int request_fd, reply_fd;
static char request[MAX_REQUEST_BYTES], screen[MAX_REPLY_BYTES], child_reply[MAX_REPLY_BYTES];
/* The length of the prefix of `request` that this process has consumed. */
static size_t consumed_length;
static char output_ring[MAX_OUTPUT_BYTES], input_line[MAX_REQUEST_BYTES], *input_cursor = input_line;
static size_t output_length;
static clock_t step_start_time;
static int is_discarding;

static void send_all(int descriptor, const char *text) {
    for (size_t remaining_length = strlen(text); remaining_length > 0;) {
        ssize_t written_length = write(descriptor, text, remaining_length);
        if (written_length <= 0) _exit(0);
        text += written_length;
        remaining_length -= (size_t)written_length;
    }
}

/* Returns 0 at end of input. The peer waits for a response to each line, so no read passes the newline. */
static int read_line(int descriptor, char *line, size_t capacity) {
    size_t length = 0;
    do {
        ssize_t read_length = read(descriptor, line + length, capacity - 1 - length);
        if (read_length <= 0) return 0;
        length += (size_t)read_length;
    } while (line[length - 1] != '\n');
    line[length] = 0;
    return 1;
}

static void send_reply(const char *line) {
    send_all(reply_fd, line);
    if (!read_line(request_fd, request, sizeof request)) _exit(0);
}

static void format_screen(const char *state, const char *failure) {
    char *end = screen + sprintf(screen, "noughts:{\"state\":\"%s\",\"text\":\"", state);
    size_t start = output_length > MAX_OUTPUT_BYTES ? output_length - MAX_OUTPUT_BYTES : 0;
    for (size_t index = start; index < output_length; index++) {
        unsigned char byte = (unsigned char)output_ring[index % MAX_OUTPUT_BYTES];
        if (byte < ' ' || byte == '"' || byte == '\\') end += sprintf(end, "\\u%04x", byte);
        else *end++ = (char)byte;
    }
    end += sprintf(end, "\",\"used_randomness\":%s", noughts_has_used_random ? "true" : "false");
    if (failure) end += sprintf(end, ",\"failure\":{\"message\":\"%s\"}", failure);
    end = format_call_tree(end);
    /* The number uses an exponent, since the locale's decimal separator may be a comma. */
    sprintf(end, ",\"duration_seconds\":%lde-3}\n", (long)((clock() - step_start_time) / (CLOCKS_PER_SEC / 1000)));
}

/* Returns the offset in `request` at which the next step ends. */
static size_t find_step_end(void) { return consumed_length + 1 + strcspn(request + consumed_length + 1, "\t\n"); }

static void begin_next_step(void) {
    size_t end = find_step_end();
    char *input;
    noughts_set_seed(strtoull(request + consumed_length, &input, 10) << 16 | end);
    sprintf(input_line, "%.*s\n", (int)(request + end - input - 1), input + 1);
    consumed_length = end;
    output_length = 0;
    reset_call_tree();
    step_start_time = clock();
}

/* Serves requests. Returns only in a forked child, with the next input in `input_line`. */
static void serve_requests(int can_continue) {
    static char child_steps[MAX_REQUEST_BYTES];
    pid_t child = 0;
    int request_pipe[2], reply_pipe[2];
    for (;;) {
        if (request[consumed_length] == '\n' || !can_continue) {
            send_reply(request[consumed_length] == '\n' ? screen : "noughts:{\"state\":\"ended\"}\n");
            continue;
        }
        size_t end = find_step_end();
        if (child && strlen(child_steps) == end && memcmp(child_steps, request, end) == 0) {
            send_all(request_pipe[1], request);
        } else {
            if (child) {
                close(request_pipe[1]);
                close(reply_pipe[0]);
                waitpid(child, NULL, 0);
            }
            if (pipe(request_pipe) || pipe(reply_pipe) || (child = fork()) < 0) _exit(1);
            close(child ? request_pipe[0] : request_pipe[1]);
            close(child ? reply_pipe[1] : reply_pipe[0]);
            if (child == 0) {
                close(request_fd);
                close(reply_fd);
                request_fd = request_pipe[0];
                reply_fd = reply_pipe[1];
                begin_next_step();
                return;
            }
            sprintf(child_steps, "%.*s", (int)end, request);
        }
        if (!read_line(reply_pipe[0], child_reply, sizeof child_reply)) {
            child_steps[0] = 0;
            strcpy(child_reply, "noughts:{\"state\":\"ended\"}\n");
        }
        send_reply(child_reply);
    }
}

static void report_failure(const char *message) {
    format_screen("failed", message);
    serve_requests(0);
}

static void handle_signal(int signal_number) { report_failure(strsignal(signal_number)); }

static void handle_exit(void) {
    format_screen("ended", NULL);
    serve_requests(0);
}

/* Returns whether `output_ring` repeats with a period shorter than an eighth of its size. */
static int is_output_periodic(void) {
    for (size_t period = 1; period < MAX_OUTPUT_BYTES / 8; period++) {
        size_t index = output_length - MAX_OUTPUT_BYTES + period;
        while (index < output_length && output_ring[index % MAX_OUTPUT_BYTES] == output_ring[(index - period) % MAX_OUTPUT_BYTES]) index++;
        if (index == output_length) return 1;
    }
    return 0;
}

static ssize_t write_output(void *cookie, const char *text, size_t length) {
    int is_check_due = (output_length + length) / LOOP_CHECK_INTERVAL_BYTES > output_length / LOOP_CHECK_INTERVAL_BYTES;
    for (size_t index = 0; index < length; index++) output_ring[output_length++ % MAX_OUTPUT_BYTES] = text[index];
    if (is_check_due && is_output_periodic()) report_failure("it prints the same text without end");
    return (ssize_t)length;
}

/* Replaces fflush(stdin), which on Windows discards the rest of the line. */
int noughts_discard_input(void) {
    is_discarding = 1;
    while (getchar() != EOF) continue;
    clearerr(stdin);
    return is_discarding = 0;
}

static ssize_t read_input(void *cookie, char *buffer, size_t capacity) {
    if (!*input_cursor && is_discarding) return 0;
    if (!*input_cursor) {
        format_screen("typing", NULL);
        serve_requests(1);
        input_cursor = input_line;
    }
    size_t length = strlen(input_cursor) < capacity ? strlen(input_cursor) : capacity;
    memcpy(buffer, input_cursor, length);
    input_cursor += length;
    return (ssize_t)length;
}

#ifdef __GLIBC__
static FILE *open_stream(const char *mode) {
    cookie_io_functions_t functions = {read_input, write_output, NULL, NULL};
    return fopencookie(NULL, mode, functions);
}
#else
static int read_input_bsd(void *cookie, char *buffer, int capacity) { return (int)read_input(cookie, buffer, (size_t)capacity); }
static int write_output_bsd(void *cookie, const char *text, int length) { return (int)write_output(cookie, text, (size_t)length); }
static FILE *open_stream(const char *mode) {
    return *mode == 'r' ? fropen(NULL, read_input_bsd) : fwopen(NULL, write_output_bsd);
}
#endif

__attribute__((constructor(101))) static void initialize_host(void) {
    static char signal_stack[1 << 17];
    request_fd = dup(0);
    reply_fd = dup(1);
    for (int descriptor = 0; descriptor < 2; descriptor++) dup2(open("/dev/null", O_RDWR), descriptor);
    /* Skip the setup line: a compiled game needs nothing from it. */
    for (char byte = 0; byte != '\n';)
        if (read(request_fd, &byte, 1) != 1) _exit(0);
    if (!read_line(request_fd, request, sizeof request)) _exit(0);
    serve_requests(1);
    *input_line = 0;
    stdin = open_stream("r");
    stdout = open_stream("w");
    setvbuf(stdout, NULL, _IONBF, 0);
    atexit(handle_exit);
    /* After a stack overflow, the handler needs an alternate stack. */
    stack_t stack = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack};
    sigaltstack(&stack, NULL);
    struct sigaction action = {.sa_handler = handle_signal, .sa_flags = SA_ONSTACK};
    const int crash_signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP};
    for (size_t index = 0; index < sizeof crash_signals / sizeof *crash_signals; index++) sigaction(crash_signals[index], &action, NULL);
}
