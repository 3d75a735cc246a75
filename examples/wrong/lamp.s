// The lamp of ../lamp with a fault planted on purpose: it stops fading in one level too early.
synchronous program Lamp (1)
input signal ON;
input signal OFF;
output signal GLOW : integer;

state (dark) {
    if (not ON) { pause(); trans(dark); };
    emit(GLOW(1));
}
state (lit) {
    pause();
    if (OFF) { pause(); trans(dark); };
    if (pre(?GLOW) < 2) { emit(GLOW(pre(?GLOW) + 1)); trans(lit); };
    emit(GLOW(2));
    trans(lit);
}
