/* The host code of turnstile.strl. */
#define FARE 70

typedef struct {
    int cents;
} Purse;

Purse empty(void) {
    Purse purse = {0};
    return purse;
}

int total(Purse purse) {
    return purse.cents;
}

/* Copper falls through. */
void insert(Purse* purse, int coin) {
    if (coin >= 10) {
        purse->cents += coin;
    }
}
