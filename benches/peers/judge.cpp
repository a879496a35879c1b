// The peer of `oddsmith judge`: the contest's usual loop over the stones.
#include <cstdio>

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    while (cases--) {
        long long stones;
        double p, q;
        if (std::scanf("%lld %lf %lf", &stones, &p, &q) != 3) return 1;
        // Alice's chance when she flips next, and when Bob does.
        double hers = 0, his = 1;
        for (long long stone = 0; stone < stones; ++stone) {
            const bool wanted = his > hers;
            const double a = wanted ? p : 1 - p, b = wanted ? q : 1 - q;
            const double taken = a + b - a * b;
            const double next = (a * his + (1 - a) * b * hers) / taken;
            his = (b * hers + (1 - b) * a * his) / taken;
            hers = next;
        }
        std::printf("%.6f\n", hers);
    }
}
