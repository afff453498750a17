package io.trinokylin.planner;

import io.trino.metadata.TableHandle;
import io.trino.sql.planner.plan.PlanNode;
import io.trinokylin.offer.Reply;

/** A connector's answer to an offer: a plan that scans it, the scan's table, and what the connector said about it. */
record Answer(PlanNode plan, TableHandle table, Reply.Answer reply) {}
