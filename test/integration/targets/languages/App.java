import builders.Builders;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import java.io.IOException;
import java.util.List;
import java.util.Map;

public final class App {
  public static void main(String[] args) {
    var exporter = OtlpHttpSpanExporter.builder().setEndpoint(System.getenv("OTEL_EXPORTER_OTLP_ENDPOINT") + "/v1/traces").build();
    var provider = SdkTracerProvider.builder().addSpanProcessor(BatchSpanProcessor.builder(exporter).build()).build();
    var t = new Builders.Telemetry(provider);

    Builders.invokeAgent(t).agentName("triage").conversationId("c1").run(turn -> {
      var messages = "[{\"parts\":[{\"content\":\"secret <é>\",\"type\":\"text\"}],\"role\":\"user\"}]";
      Builders.chat(t, "mistral").requestTemperature(0.5).inputMessages(messages).run(call ->
          call.requestModel("large").usageInputTokens(120).usageOutputTokens(20).responseFinishReasons(List.of("stop")));
      Builders.executeTool(t, "find_order").run(tool -> tool.fail("timeout"));
      try (var span = Builders.refund(t, "A-1").refundNote("secret").refundUrgent(true).header(Map.of("via", "web")).start()) {
        span.refundCents(500).extra(Map.of("cart", "{\"items\":2}", "till", "7"));
      }
      try {
        Builders.executeTool(t, "pay").errorType("declined").run(tool -> {
          throw new IOException("secret");
        });
      } catch (IOException expected) {
        // The span has recorded it.
      }
    });
    provider.close();
  }
}
