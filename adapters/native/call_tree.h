/*
 * Records the shape of one step's calls, as the protocol's `CallTree`. Only host.c includes this file.
 * crates/runner/src/check/instrumentation.rs inserts the calls to it, in a separate build of the game.
 */
enum { MAX_STORED_CALL_COUNT = 300000, SUBTREE_SLOT_COUNT = 1 << 19, MAX_CALL_DEPTH = 1000 };
/* A subtree's index has at most six digits, and a comma or two brackets follow it. */
enum { MAX_CALL_TREE_BYTES = 20 * MAX_STORED_CALL_COUNT };

unsigned long long noughts_operation_count;

static struct {
    int is_enabled, has_overflowed, depth, open_length, subtree_count;
    /* The roots, then each open call's function ID and finished calls, from its offset in `call_starts`. */
    int open_calls[MAX_STORED_CALL_COUNT], call_starts[MAX_CALL_DEPTH];
    /* The distinct subtrees. Subtree N ends where `subtree_starts[N + 1]` begins. */
    int subtrees[MAX_STORED_CALL_COUNT], subtree_starts[MAX_STORED_CALL_COUNT + 1];
    /* A hash table with linear probing. Each slot is a subtree's index plus one, or 0. */
    int slots[SUBTREE_SLOT_COUNT];
} call_tree;

static void append_open_call(int value) {
    if (call_tree.open_length == MAX_STORED_CALL_COUNT) call_tree.has_overflowed = 1;
    else call_tree.open_calls[call_tree.open_length++] = value;
}

/* Returns the index of the subtree with the `length` numbers at `values`, which is added if it is new. */
static int intern_subtree(const int *values, int length) {
    unsigned slot = 0;
    for (int index = 0; index < length; index++) slot = (slot + (unsigned)values[index] + 1) * 2654435761u;
    for (slot >>= 13; call_tree.slots[slot]; slot = (slot + 1) % SUBTREE_SLOT_COUNT) {
        const int *start = &call_tree.subtree_starts[call_tree.slots[slot] - 1];
        if (start[1] - start[0] == length && memcmp(call_tree.subtrees + start[0], values, length * sizeof *values) == 0)
            return call_tree.slots[slot] - 1;
    }
    int offset = call_tree.subtree_starts[call_tree.subtree_count];
    if (offset + length > MAX_STORED_CALL_COUNT) return call_tree.has_overflowed = 1;
    memcpy(call_tree.subtrees + offset, values, length * sizeof *values);
    call_tree.subtree_starts[++call_tree.subtree_count] = offset + length;
    call_tree.slots[slot] = call_tree.subtree_count;
    return call_tree.subtree_count - 1;
}

int noughts_enter_call(int function_id) {
    call_tree.is_enabled = 1;
    noughts_operation_count++;
    if (call_tree.depth == MAX_CALL_DEPTH) call_tree.has_overflowed = 1;
    if (call_tree.has_overflowed) return 0;
    call_tree.call_starts[call_tree.depth++] = call_tree.open_length;
    append_open_call(function_id);
    return 0;
}

/* A call that began in an earlier step is ignored. The parameter is that of a `cleanup` attribute. */
void noughts_leave_call(int *unused) {
    if (call_tree.depth == 0 || call_tree.has_overflowed) return;
    int start = call_tree.call_starts[--call_tree.depth];
    int subtree = intern_subtree(call_tree.open_calls + start, call_tree.open_length - start);
    call_tree.open_length = start;
    append_open_call(subtree);
}

static void reset_call_tree(void) {
    if (call_tree.subtree_count > 0) memset(call_tree.slots, 0, sizeof call_tree.slots);
    call_tree.has_overflowed = call_tree.depth = call_tree.open_length = call_tree.subtree_count = 0;
    noughts_operation_count = 0;
}

static char *format_numbers(char *end, const int *values, int length) {
    *end++ = '[';
    for (int index = 0; index < length; index++) end += sprintf(end, index ? ",%d" : "%d", values[index]);
    *end++ = ']';
    return end;
}

/* Writes the screen's `trace` field at `end` if the game is instrumented, and returns the new end. */
static char *format_call_tree(char *end) {
    if (!call_tree.is_enabled) return end;
    while (call_tree.depth > 0 && !call_tree.has_overflowed) noughts_leave_call(NULL);
    if (call_tree.has_overflowed) return end;
    end += sprintf(end, ",\"trace\":{\"call_tree\":{\"operation_count\":%llu,\"roots\":", noughts_operation_count);
    end = format_numbers(end, call_tree.open_calls, call_tree.open_length);
    end += sprintf(end, ",\"subtrees\":[");
    for (int index = 0; index < call_tree.subtree_count; index++) {
        const int *start = &call_tree.subtree_starts[index];
        if (index > 0) *end++ = ',';
        end = format_numbers(end, call_tree.subtrees + start[0], start[1] - start[0]);
    }
    return end + sprintf(end, "]}}");
}
