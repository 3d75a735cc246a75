// A vending machine with two threads. One counts coins; the other, of lower priority, sees the
// sum in the same tick and sells at 50.
synchronous program Vending (1)
input signal COIN : integer;
input signal CANCEL;
output signal CREDIT : integer;
output signal DRINK;
output signal CHANGE : integer;

state (start) { fork(count, 2); fork(sell, 1); }
state (count) {
    if (not pre(DRINK) and not pre(CHANGE)) { emit(CREDIT(pre(?CREDIT))); };
    emit(CREDIT(0));
    if (COIN) { emit(CREDIT(?COIN)); };
    pause();
    trans(count);
}
state (sell) {
    if (CANCEL and ?CREDIT > 0) { emit(CHANGE(?CREDIT)); };
    if (not CANCEL and ?CREDIT >= 50) {
        emit(DRINK);
        if (?CREDIT > 50) { emit(CHANGE(?CREDIT - 50)); };
    };
    pause();
    trans(sell);
}
