package main

import (
	"context"
	"errors"
	"log"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"acme.example/app/go/builders"
)

func main() {
	exporter, err := otlptracehttp.New(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter))
	otel.SetTracerProvider(provider)
	t := builders.NewTelemetry()

	ctx, turn := builders.InvokeAgent(t).AgentName("triage").ConversationId("c1").Start(context.Background())
	messages := []any{map[string]any{"role": "user", "parts": []any{map[string]any{"type": "text", "content": "secret <é>"}}}}
	_, call := builders.Chat(t, "mistral").RequestTemperature(0.5).InputMessages(messages).Start(ctx)
	call.RequestModel("large").UsageInputTokens(120).UsageOutputTokens(20).ResponseFinishReasons([]string{"stop"}).End(nil)
	_, tool := builders.ExecuteTool(t, "find_order").Start(ctx)
	tool.FailAs("timeout")
	tool.End(nil)
	_, refund := builders.Refund(t, "A-1").RefundNote("secret").RefundUrgent(true).Header(map[string]string{"via": "web"}).Start(ctx)
	refund.RefundCents(500).Extra(map[string]any{"cart": map[string]int{"items": 2}, "till": "7"}).End(nil)
	_, pay := builders.ExecuteTool(t, "pay").ErrorType("declined").Start(ctx)
	pay.End(errors.New("secret"))
	turn.End(nil)

	if err := provider.Shutdown(context.Background()); err != nil {
		log.Fatal(err)
	}
}
