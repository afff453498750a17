package io.trinokylin.offer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OfferTest {
    @Test
    void offersAndRepliesSurviveTheirText() {
        for (Offer offer : List.of(
                new Offer.Groups(),
                new Offer.Part(),
                new Offer.Top(7),
                new Offer.Rows(),
                new Offer.Fetch(0),
                new Offer.Declined("it has a lambda"),
                new Offer.None())) {
            assertThat(Offer.parse(offer.encode())).contains(offer);
        }
        for (Reply reply : List.of(
                new Reply.Answer(true, List.of(), List.of()),
                new Reply.Answer(false, List.of(3, 4), List.of()),
                new Reply.Refusal(true, "it is stale"))) {
            assertThat(Reply.parse(reply.encode())).isEqualTo(reply);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "groups",
                "top 5",
                "1 groups",
                "2 top",
                "2 top -1",
                "2 top 99999999999",
                "2 fetch x",
                "2 other"
            })
    void otherVersionsAndNonsenseAreNoOffers(String text) {
        assertThat(Offer.parse(text)).isEmpty();
    }
}
