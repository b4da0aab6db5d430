package dbloadgen.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.support.ui.WebDriverWait;

/** Tests the web page in Chromium, using only the keyboard. Screenshots are saved in target/screenshots. */
@Timeout(120)
class PageIT {
    @TempDir
    Path directory;

    private ChromeDriver browser;

    private static Path findExecutable(String name) {
        Optional<Path> executable = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(pathEntry -> Path.of(pathEntry, name))
                .filter(Files::isExecutable)
                .findFirst();
        if (executable.isEmpty()) {
            assertThat(System.getenv("CI"))
                    .withFailMessage(name + " is not installed")
                    .isNull();
            System.err.println("Skipping a test: " + name + " is not installed");
            Assumptions.abort();
        }
        return executable.orElseThrow();
    }

    @BeforeEach
    void openBrowser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(findExecutable("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--window-size=1320,1100",
                        "--disable-gpu",
                        "--disable-component-update",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(findExecutable("chromedriver").toFile())
                        .build(),
                options);
    }

    @AfterEach
    void closeBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    private WebElement waitForElement(String selector, String expectedText) {
        return new WebDriverWait(browser, Duration.ofSeconds(30), Duration.ofMillis(50))
                .ignoring(StaleElementReferenceException.class)
                .withMessage(() -> selector + " with " + expectedText + " in: "
                        + browser.findElement(By.tagName("main")).getText())
                .until(driver -> driver.findElements(By.cssSelector(selector)).stream()
                        .filter(element ->
                                element.isDisplayed() && element.getText().contains(expectedText))
                        .findFirst()
                        .orElse(null));
    }

    private void typeInto(String selector, CharSequence... keys) {
        waitForElement(selector, "").sendKeys(keys);
    }

    private void pressKeys(CharSequence... keys) {
        new Actions(browser).sendKeys(keys).perform();
    }

    private void assertNewTabShows(String selector, String expectedText) {
        String originalTab = browser.getWindowHandle();
        new WebDriverWait(browser, Duration.ofSeconds(10))
                .until(driver -> driver.getWindowHandles().size() == 2);
        browser.getWindowHandles().stream()
                .filter(tab -> !tab.equals(originalTab))
                .forEach(browser.switchTo()::window);
        waitForElement(selector, expectedText);
        waitForElement("canvas", "");
        browser.close();
        browser.switchTo().window(originalTab);
    }

    private void saveScreenshot(String colorScheme) throws IOException {
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(colorScheme + ".png"),
                browser.getScreenshotAs(OutputType.BYTES));
    }

    @Test
    void startsAdjustsReloadsStopsAndComparesRuns() throws Exception {
        try (ServerProcess server = new ServerProcess(directory)) {
            server.waitForEvent(server.startRun("{'overrides': {'transactions': 20}}"), "event: end");
            browser.get(server.url);
            typeInto("#login input", "wrong", Keys.ENTER);
            waitForElement("#trouble", "That token is wrong.");
            browser.get(server.url + "#token=" + server.token);
            waitForElement("#tables", "order_lines");
            assertThat(browser.getCurrentUrl()).isEqualTo(server.url);

            typeInto("[name=workload]", "odd");
            waitForElement("#command-line", "--workload-config odd");
            typeInto("[name=insert]", "90", Keys.TAB);
            waitForElement("#invalid", "adds up to 165");
            typeInto("[name=insert]", Keys.BACK_SPACE, Keys.BACK_SPACE, Keys.TAB);
            typeInto("#setup [name=rate]", "200", Keys.TAB);
            waitForElement(
                    "#command-line",
                    "./dbloadgen.sh end-to-end --workload-config odd --connection-name h2mem --rate 200");
            typeInto("#copy", Keys.ENTER);
            waitForElement("#copy", "Copied");

            typeInto("#start", Keys.ENTER);
            waitForElement("#doomed", "drops <img id=injected src=x> in schema odd on h2mem");
            pressKeys(Keys.ENTER);
            assertThat(server.getJson("runs").size()).isEqualTo(1);
            typeInto("#start", Keys.ENTER);
            waitForElement("#doomed", "drops");
            pressKeys(Keys.TAB, Keys.ENTER);
            waitForElement("#counts", "Inserts");
            typeInto("#steer input", "700", Keys.ENTER);
            waitForElement("#said", "the rate was changed to 700");

            browser.navigate().refresh();
            waitForElement("#state", "Running");
            waitForElement("#live-charts", "Latency");
            waitForElement("#counts", "<img id=injected src=x>");
            assertThat(browser.findElements(By.id("injected"))).isEmpty();
            saveScreenshot("light");
            saveScreenshot("dark");
            typeInto("#stop", Keys.SPACE);
            waitForElement("#history", "Stopped");
            typeInto("#open-report", Keys.ENTER);
            assertNewTabShows("h1", "odd on H2");
            browser.findElements(By.cssSelector("#history input")).forEach(checkbox -> checkbox.sendKeys(Keys.SPACE));
            typeInto("#compare", Keys.ENTER);
            assertNewTabShows("h1", "2 results compared");
            assertThat(browser.manage().logs().get("browser").getAll())
                    .allMatch(entry -> entry.getMessage().matches(".*status of 40[01].*"));
        }
    }
}
