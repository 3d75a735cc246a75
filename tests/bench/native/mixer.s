// The design of mixer.c, with a thread for each of its parts.
synchronous program Mixer (9)
input signal a, b, r, add, count, clear;
input signal int x, y;
output signal o, has_a, has_b, wraps, is_odd, is_zero;
output signal int sum, total;
int counted = 0;

state (top) { fork(restart, 8); fork(counter, 2); fork(accumulate, 9); }

state (restart) {
    if (r) { pause(); trans(restart); };
    fork(wait_a, 6); fork(wait_b, 5); fork(wait_both, 4); fork(guard, 8);
}
state (guard) { pause(); if (r) { abort(); trans(restart); }; trans(guard); }
state (wait_a) { if (not a) { pause(); trans(wait_a); }; }
state (keep_a) { emit(has_a); pause(); trans(keep_a); }
state (wait_b) { if (not b) { pause(); trans(wait_b); }; }
state (keep_b) { emit(has_b); pause(); trans(keep_b); }
state (wait_both) { if (has_a and has_b) { emit(o); term(); }; pause(); trans(wait_both); }

state (accumulate) {
    if (clear and r) { emit(sum(0)); trans(rest); };
    if (add) { emit(sum((pre(?sum) + ?x + ?y) & 65535)); trans(rest); };
    emit(sum((pre(?sum) + ?y) & 65535));
}
state (rest) { if (?sum & 1) { emit(is_odd); }; pause(); trans(accumulate); }

state (counter) {
    if (count) {
        if (counted == 255) { emit(wraps); };
        counted = (counted + 1) & 255;
    };
    emit(total(counted));
    if (counted == 0) { emit(is_zero); };
    pause();
    trans(counter);
}
