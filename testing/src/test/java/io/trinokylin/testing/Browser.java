package io.trinokylin.testing;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.ElementNotInteractableException;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** Headless Chromium, which can reach nothing but loopback. Its screenshots go to target/screenshots. */
final class Browser implements AutoCloseable {
    private final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(find("chromium").orElseThrow().toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1440,1100");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(
                                find("chromedriver").orElseThrow().toFile())
                        .build(),
                options);
    }

    static Optional<Path> find(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    void open(String url) {
        driver.get(url);
    }

    /** Waits for something, and tries again if the page was drawn anew under it. */
    private void until(String what, BooleanSupplier done) {
        Instant deadline = Instant.now().plusSeconds(45);
        while (true) {
            if (holds(done)) {
                return;
            }
            if (Instant.now().isAfter(deadline)) {
                shoot("failure");
                throw new AssertionError(
                        "Waited for %s. The page says %s and has: %s".formatted(what, errors(), text()));
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
        }
    }

    private static boolean holds(BooleanSupplier condition) {
        try {
            return condition.getAsBoolean();
        } catch (org.openqa.selenium.NoSuchElementException
                | StaleElementReferenceException
                | ElementNotInteractableException notYet) {
            return false;
        }
    }

    private void act(String xpath, Consumer<WebElement> work) {
        // A dialog covers the rest of the page.
        until(xpath, () -> {
            WebElement element = driver.findElement(
                    By.xpath(driver.findElements(By.tagName("dialog")).isEmpty() ? xpath : "//dialog" + xpath));
            if (element.isEnabled()) {
                driver.executeScript("arguments[0].scrollIntoView({block: 'center'})", element);
                work.accept(element);
                return true;
            }
            return false;
        });
    }

    /** Returns the path of the control that has a label, or else that text. */
    private static String control(String name) {
        return "//*[self::button or self::a or self::input or self::select or self::textarea][@aria-label='%1$s' or parent::label[normalize-space(text()[normalize-space()])='%1$s'] or (not(self::select) and normalize-space()='%1$s')]"
                .formatted(name);
    }

    void click(String name) {
        act(control(name), WebElement::click);
    }

    void clickOn(String xpath) {
        act(xpath, WebElement::click);
    }

    void type(String name, String text) {
        act(control(name), field -> field.sendKeys(Keys.chord(Keys.CONTROL, "a"), text, Keys.TAB));
    }

    /** Chooses an option of the last list that has a label. */
    void choose(String name, String option) {
        clickOn("(%s)[last()]/option[normalize-space()='%s']".formatted(control(name), option));
    }

    /**
     * Drags from one column of the diagram to another. Where that needs scrolling, it clicks one and then the other.
     */
    void join(String from, String to) {
        String column = "//li[@data-column='%s']/button[1]";
        act(column.formatted(to), _ -> {});
        act(column.formatted(from), source -> {
            WebElement target = driver.findElement(By.xpath(column.formatted(to)));
            if (Math.abs(source.getLocation().getY() - target.getLocation().getY()) < 300) {
                new Actions(driver).dragAndDrop(source, target).perform();
            } else {
                source.click();
                clickOn(column.formatted(to));
            }
        });
    }

    String text() {
        return driver.findElement(By.tagName("body")).getText();
    }

    void await(String... texts) {
        until(Arrays.toString(texts), () -> Arrays.stream(texts).allMatch(text()::contains));
    }

    boolean has(String selector) {
        return !driver.findElements(By.cssSelector(selector)).isEmpty();
    }

    void awaitElement(String selector) {
        until(selector, () -> has(selector));
    }

    /** Returns the errors of scripts since the last call. A call that the server refused is no such error. */
    List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(entry -> entry.getMessage())
                .filter(message -> !message.contains("api/v1/"))
                .toList();
    }

    /** Takes a picture of the whole page. */
    void shoot(String name) {
        Dimension usual = driver.manage().window().getSize();
        driver.executeScript("scrollTo(0, 0)");
        driver.manage()
                .window()
                .setSize(new Dimension(
                        usual.getWidth(),
                        usual.getHeight()
                                + ((Number) driver.executeScript(
                                                "return document.documentElement.scrollHeight - innerHeight"))
                                        .intValue()));
        try {
            Files.write(
                    Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                    driver.getScreenshotAs(OutputType.BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        driver.manage().window().setSize(usual);
    }

    @Override
    public void close() {
        driver.quit();
    }
}
